<script lang="ts">
  import { connection } from '../lab/connection.svelte.ts';
  import Notice from '../ui/Notice.svelte';
</script>

{#if connection.outage}
  <div>
    {#if connection.outage === 'refused'}
      <Notice tone="warning" title="This page has no valid token">
        Open the whole address that the lab printed as it started. Each start has a new token.
      </Notice>
    {:else}
      <Notice tone="warning" title="The lab is unreachable">
        Runs go on without it, and this page keeps trying. Check that the lab, and any SSH tunnel to it, is still up.
      </Notice>
    {/if}
  </div>
{/if}

<style>
  div {
    border-bottom: var(--border);
    padding: var(--space-3) var(--space-6);
  }
</style>

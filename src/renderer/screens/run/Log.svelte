<script lang="ts">
  import { Query } from '../../lab/query.svelte.ts';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';

  const { runId }: { runId: string } = $props();
  const id = $derived(runId);
  const query = new Query(
    (lab) => lab.log(id),
    (change) => change.runId === id,
  );
</script>

<Loaded {query} what="the log">
  {#snippet children(log)}
    {#if log.trim()}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="card padded" tabindex="0" role="log" aria-label="Log"><pre>{log}</pre></div>
    {:else}
      <Empty title="The log is empty">Lines appear here as the run writes them.</Empty>
    {/if}
  {/snippet}
</Loaded>

<style>
  /* A reversed column opens at its end, and stays there as lines arrive unless the reader scrolls away. */
  div {
    display: flex;
    flex-direction: column-reverse;
    overflow-y: auto;
  }
</style>

<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import type { Checks } from '../../../contract/api/machine.ts';
  import type { Query } from '../../lab/query.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Loaded from '../../ui/Loaded.svelte';

  const { query, kind }: { query: Query<Checks>; kind: Exclude<keyof Checks, 'canInstallCuda'> } = $props();
</script>

<Loaded {query} what="the checks">
  {#snippet children(checks)}
    <ul class="card">
      {#each checks[kind] as { name, ok, detail } (name)}
        <li>
          <Badge
            label={ok ? 'Ready' : 'Lacking'}
            tone={ok ? 'good' : 'warning'}
            icon={ok ? CircleCheck : CircleAlert}
            bare
          />
          <span>{name}</span>
          <span class="muted">{detail}</span>
        </li>
      {/each}
    </ul>
  {/snippet}
</Loaded>

<style>
  li {
    align-items: center;
    display: grid;
    gap: var(--space-3);
    grid-template-columns: auto 9rem minmax(0, 1fr);
    overflow-wrap: anywhere;
    padding: var(--space-2) var(--space-4);
  }
  li + li {
    border-top: var(--border);
  }
</style>

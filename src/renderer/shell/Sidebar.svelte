<script lang="ts">
  import House from '@lucide/svelte/icons/house';
  import type { RunSummary } from '../../contract/run.ts';
  import { formatMoment } from '../format.ts';
  import icon from '../icon.svg';
  import { HOME_LINK, runLink } from '../routes.ts';
  import StateBadge from '../ui/StateBadge.svelte';

  const RECENT_RUNS = 8;

  const { runs, openRunId }: { runs: RunSummary[]; openRunId: string | undefined } = $props();
</script>

<nav class="stack" aria-label="Lab">
  <div class="row brand"><img src={icon} alt="" width="24" height="24" />Multi² Lab</div>
  <a href={HOME_LINK} aria-current={openRunId === undefined && 'page'}><House size={14} />Home</a>
  {#if runs.length > 0}
    <p class="note">Recent runs</p>
    {#each runs.slice(0, RECENT_RUNS) as run (run.id)}
      <a href={runLink(run.id)} aria-current={run.id === openRunId && 'page'}>
        <StateBadge state={run.state} bare />
        <span class="clipped" title={run.name}>{run.name}</span>
        <span class="note when">{formatMoment(run.createdAt)}</span>
      </a>
    {/each}
  {/if}
</nav>

<style>
  nav {
    --gap: var(--space-1);
    background: var(--surface);
    border-right: var(--border);
    overflow-y: auto;
    padding: var(--space-5) var(--space-3);
  }
  .brand {
    font-size: var(--text-heading);
    font-weight: 600;
    padding: var(--space-1) var(--space-2) var(--space-4);
  }
  p {
    padding: var(--space-4) var(--space-2) 0;
  }
  a {
    align-items: center;
    border-radius: var(--radius);
    color: inherit;
    column-gap: var(--space-2);
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    padding: var(--space-2);
    text-decoration: none;
  }
  a:hover {
    background: var(--page);
  }
  a[aria-current='page'] {
    background: var(--sunken);
    font-weight: 500;
  }
  .when {
    font-weight: 400;
    grid-column: 2;
  }
</style>

<script lang="ts">
  import type { RunSummary } from '../../../contract/run.ts';
  import { STAGE_TITLES } from '../../../reports/format.ts';
  import { formatProgress } from '../../format.ts';
  import { runLink } from '../../routes.ts';
  import StageBar from '../../ui/StageBar.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';

  const { run }: { run: RunSummary } = $props();
</script>

<a class="card padded stack" href={runLink(run.id)}>
  <div class="row">
    <h3 class="clipped">{run.name}</h3>
    <StateBadge state={run.state} />
    <span class="note clipped setup">{run.benchmark} · {run.model}</span>
  </div>
  {#if run.state === 'queued'}
    <p class="muted">It starts when the runs before it end.</p>
  {:else if run.progress}
    <StageBar progress={run.progress} />
    <div class="row spread muted">
      <span class="clipped">{STAGE_TITLES[run.progress.stage]} · {run.progress.activity}</span>
      <span class="number">{formatProgress(run.progress)}</span>
    </div>
  {/if}
</a>

<style>
  a {
    color: inherit;
    text-decoration: none;
  }
  a:hover {
    border-color: var(--muted);
  }
  .setup {
    margin-left: auto;
  }
</style>

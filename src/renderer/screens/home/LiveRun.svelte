<script lang="ts">
  import type { RunSummary } from '../../../contract/run.ts';
  import { STAGE_TITLES } from '../../../reports/format.ts';
  import { formatProgress } from '../../format.ts';
  import { runLink } from '../../../contract/routes.ts';
  import Meter from '../../ui/Meter.svelte';
  import StageBar from '../../ui/StageBar.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import { setupOf } from '../runs/table.ts';

  const { run }: { run: RunSummary } = $props();
</script>

<a class="card padded stack" href={runLink(run.id)}>
  <div class="row">
    <h3 class="clipped">{run.name}</h3>
    <StateBadge state={run.state} />
    <span class="note clipped setup">{setupOf(run)}</span>
  </div>
  {#if run.progress}
    <StageBar progress={run.progress} />
    <div class="row spread muted">
      <span class="clipped">{STAGE_TITLES[run.progress.stage]} · {run.progress.activity}</span>
      <span class="number">{formatProgress(run.progress)}</span>
    </div>
  {:else}
    <Meter label="Starting" share={0} />
    <p class="muted">Starting</p>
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

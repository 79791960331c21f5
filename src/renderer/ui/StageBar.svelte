<script lang="ts">
  import type { StageProgress } from '../../contract/run.ts';
  import { STAGE_TITLES } from '../../reports/format.ts';
  import { phaseColor } from '../format.ts';

  const { progress }: { progress: StageProgress } = $props();
  const share = $derived(progress.status === 'done' ? 1 : progress.done / Math.max(progress.total, 1));
</script>

<div
  class="track"
  role="progressbar"
  aria-label={STAGE_TITLES[progress.stage]}
  aria-valuenow={Math.round(100 * share)}
  style:color={phaseColor(progress.stage)}
>
  <div class="fill" style:width="{100 * share}%"></div>
</div>

<style>
  .track {
    background: var(--sunken);
    border-radius: var(--radius);
    height: var(--space-1);
    overflow: hidden;
  }
  .fill {
    background: currentColor;
    height: 100%;
  }
</style>

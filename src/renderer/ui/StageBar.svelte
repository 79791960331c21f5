<script lang="ts">
  import type { StageProgress } from '../../contract/run.ts';
  import { STAGE_TITLES } from '../../reports/format.ts';
  import { phaseColor } from '../format.ts';
  import Meter from './Meter.svelte';

  const { progress }: { progress: StageProgress } = $props();
  const share = $derived(progress.status === 'done' ? 1 : progress.done / Math.max(progress.total, 1));
</script>

<Meter label={STAGE_TITLES[progress.stage]} {share} color={phaseColor(progress.stage)} />

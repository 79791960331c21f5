<script lang="ts">
  import { type Phase, STAGE_TITLES } from '../../reports/format.ts';
  import { phaseColor } from '../format.ts';
  import Swatch from './Swatch.svelte';

  const { phase }: { phase: Phase } = $props();
</script>

<Swatch color={phaseColor(phase)} label={STAGE_TITLES[phase]} />

<script lang="ts">
  import { type Phase, STAGE_TITLES } from '../../reports/format.ts';
  import { phaseColor } from '../format.ts';

  const { phase }: { phase: Phase } = $props();
</script>

<span class="row" style:--color={phaseColor(phase)}>{STAGE_TITLES[phase]}</span>

<style>
  span {
    white-space: nowrap;
  }
  span::before {
    background: var(--color);
    border-radius: 50%;
    content: '';
    flex: none;
    height: var(--space-2);
    width: var(--space-2);
  }
</style>

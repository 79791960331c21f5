<script lang="ts">
  import type { RunCurves } from '../../../contract/api/runs.ts';
  import { METRICS } from '../../../contract/journal.ts';
  import { STAGE_TITLES } from '../../../reports/format.ts';
  import { phaseColor } from '../../format.ts';
  import Chart from '../../ui/Chart.svelte';
  import Section from '../../ui/Section.svelte';
  import StageName from '../../ui/StageName.svelte';
  import { learningCurve } from './curves.ts';

  const RL_STAGES = ['offline', 'online'] as const;

  const { validation, turn }: { validation: RunCurves['validation']; turn: number } = $props();
  const curve = $derived(learningCurve(validation, turn));
  const series = $derived(
    RL_STAGES.map((stage) => ({ label: STAGE_TITLES[stage], color: phaseColor(stage), ...curve[stage] })),
  );
</script>

{#if series.some(({ x }) => x.length > 0)}
  <Section title="Learning curve">
    <Chart title={METRICS.validationPerformance} {series} {turn} yRange={[0, 100]}>
      <div class="legend note">
        {#each RL_STAGES as stage (stage)}<StageName phase={stage} />{/each}
        <span>By update. Offline turns to online at the dashed line.</span>
      </div>
    </Chart>
  </Section>
{/if}

<style>
  .legend {
    display: flex;
    gap: var(--space-4);
  }
  span {
    margin-left: auto;
  }
</style>

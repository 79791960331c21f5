<script lang="ts">
  import { untrack } from 'svelte';
  import type { Stage } from '../../../contract/experiment.ts';
  import { isLive, type Run } from '../../../contract/run.ts';
  import { STAGE_TITLES } from '../../../reports/format.ts';
  import { phaseColor } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Chart from '../../ui/Chart.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Section from '../../ui/Section.svelte';
  import { extendCurves, NO_CURVES, type RunCurves, stageCurves, stagesWithCurves } from './curves.ts';
  import LearningCurve from './LearningCurve.svelte';
  import StagePicker from './StagePicker.svelte';

  const { run }: { run: Run } = $props();
  const runId = $derived(run.id);
  const query: Query<RunCurves> = new Query(
    async (lab) => {
      const held = untrack(() => query.value) ?? NO_CURVES;
      return extendCurves(held, await lab.metrics(runId, held.cursor));
    },
    (changed) => changed === runId,
  );
  /** Until one is picked, the curves follow the run from stage to stage. */
  let picked = $state<Stage>();
</script>

<Loaded {query} what="the curves">
  {#snippet children(curves)}
    {const stages = $derived(stagesWithCurves(curves))}
    {const stage = $derived(stages.find((candidate) => candidate === picked) ?? stages.at(-1))}
    <LearningCurve {curves} turn={run.experiment.offline.updates} />
    <Section title="Training">
      {#snippet aside()}
        {#if stage}<StagePicker {stages} {stage} onpick={(choice) => (picked = choice)} />{/if}
      {/snippet}
      {#if stage}
        <div class="charts">
          {#each stageCurves(curves, stage) as { title, x, y } (title)}
            <Chart {title} series={[{ label: STAGE_TITLES[stage], color: phaseColor(stage), x, y }]} />
          {/each}
        </div>
      {:else}
        <Empty title="No curves yet">
          {isLive(run.state) ? 'They appear with the first update.' : 'Resume the run to start training.'}
        </Empty>
      {/if}
    </Section>
  {/snippet}
</Loaded>

<style>
  .charts {
    display: grid;
    gap: var(--space-3);
    grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr));
  }
</style>

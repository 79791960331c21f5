<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import type { CurveView } from '../../../contract/api/runs.ts';
  import { type MetricName, METRICS } from '../../../contract/journal.ts';
  import { isPrompted } from '../../../contract/methods.ts';
  import { isLive, type Run } from '../../../contract/run.ts';
  import { formatCount, STAGE_TITLES } from '../../../reports/format.ts';
  import { phaseColor } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Chart from '../../ui/Chart.svelte';
  import type { Range } from '../../ui/chart.ts';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Section from '../../ui/Section.svelte';
  import Segments from '../../ui/Segments.svelte';
  import { stageOptions } from './curves.ts';
  import LearningCurve from './LearningCurve.svelte';

  const { run }: { run: Run } = $props();
  const id = $derived(run.id);
  /** Until a stage is picked, the curves follow the run from one to the next. */
  let view = $state.raw<CurveView>({});
  const query = new Query(
    (lab) => lab.curves(id, view),
    ({ runId }) => runId === id,
  );
  const whole: Range = $derived([
    0,
    Math.max(1, ...Object.values(query.value?.curves ?? {}).map(({ x }) => x.at(-1) ?? 0)),
  ]);

  function show([from, to]: Range): void {
    const start = Math.max(0, Math.floor(from));
    view = { stage: query.value?.stage ?? undefined, updates: [start, start + Math.max(2, Math.ceil(to - from))] };
  }

  /** Moves each end of the view by a share of its width. */
  function shift(left: number, right: number): void {
    const [from, to] = view.updates ?? whole;
    show([from + left * (to - from), to + right * (to - from)]);
  }
</script>

<Loaded {query} what="the curves">
  {#snippet children({ stages, stage, curves, bucket, validation })}
    <LearningCurve {validation} turn={stages.includes('offline') ? run.experiment.offline.updates : 0} />
    {#if stage}
      <Section title="Training">
        {#snippet aside()}
          <div class="row pushed">
            {#if view.updates}
              <Button quiet icon={ChevronLeft} label="Earlier updates" onclick={() => shift(-0.5, -0.5)} />
              <Button quiet icon={ChevronRight} label="Later updates" onclick={() => shift(0.5, 0.5)} />
              <Button quiet onclick={() => (view = { stage })}>Show all</Button>
            {/if}
            <Button quiet icon={ZoomIn} label="Zoom in, or drag across a chart" onclick={() => shift(0.25, -0.25)} />
          </div>
          <Segments
            label="Stage"
            options={stageOptions(stages)}
            value={stage}
            onchange={(picked) => (view = { stage: picked })}
          />
        {/snippet}
        <div class="cards">
          {#each Object.entries(curves) as [metric, curve] (metric)}
            <Chart
              title={METRICS[metric as MetricName]}
              series={[{ label: STAGE_TITLES[stage], color: phaseColor(stage), ...curve }]}
              xRange={view.updates}
              onzoom={show}
            />
          {/each}
        </div>
        {#if bucket > 1}
          <p class="note">
            Each {formatCount(bucket)} updates are drawn by their least and greatest value. Zoom in for more; an export holds
            every point.
          </p>
        {/if}
      </Section>
    {:else if !isPrompted(run.method)}
      <Empty title="No curves yet">
        {isLive(run.state) ? 'They appear with the first update.' : 'Resume the run to start training.'}
      </Empty>
    {/if}
  {/snippet}
</Loaded>

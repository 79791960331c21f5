<script lang="ts">
  import type { Curve, RunCurves } from '../../../contract/api/runs.ts';
  import { type Stage, STAGES } from '../../../contract/experiment.ts';
  import { type MetricName, METRICS } from '../../../contract/journal.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Chart from '../../ui/Chart.svelte';
  import type { Series } from '../../ui/chart.ts';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Section from '../../ui/Section.svelte';
  import Segments from '../../ui/Segments.svelte';
  import Swatch from '../../ui/Swatch.svelte';
  import { stageOptions } from '../run/curves.ts';
  import { linesOf, meanCurve } from './overlay.ts';

  const { runs }: { runs: RunSummary[] } = $props();
  let picked = $state<Stage>('warmup');
  let groupSeeds = $state(true);
  const idList = $derived(runs.map(({ id }) => id).join());
  const query = new Query(
    async (lab) => {
      const view = { stage: picked };
      return new Map(await Promise.all(idList.split(',').map(async (id) => [id, await lab.curves(id, view)] as const)));
    },
    ({ runId }) => runs.some(({ id }) => id === runId),
  );
  const lines = $derived(linesOf(runs, groupSeeds));

  function curveOf(run: RunCurves | undefined, metric: MetricName): Curve | undefined {
    if (run?.stage !== picked) return undefined;
    if (metric !== 'validationPerformance') return run.curves[metric];
    return picked === 'offline' || picked === 'online' ? run.validation[picked] : undefined;
  }

  /** A line is drawn only where all its runs have the metric, so that its label stays true. */
  function seriesOf(byId: Map<string, RunCurves>, metric: MetricName): Series[] {
    return lines.flatMap(({ label, color, ids }) => {
      const curves = ids.flatMap((id) => curveOf(byId.get(id), metric) ?? []).filter(({ x }) => x.length > 0);
      return curves.length === ids.length ? { label, color, ...meanCurve(curves) } : [];
    });
  }
</script>

<Loaded {query} what="the curves">
  {#snippet children(byId)}
    {const stages = $derived(STAGES.filter((stage) => [...byId.values()].some((run) => run.stages.includes(stage))))}
    <Section title="Curves">
      {#snippet aside()}
        <label class="row pushed"><input type="checkbox" bind:checked={groupSeeds} />Average over seeds</label>
        {#if stages.length > 0}<Segments
            label="Stage"
            options={stageOptions(stages)}
            value={picked}
            onchange={(stage) => (picked = stage)}
          />{/if}
      {/snippet}
      {#if stages.includes(picked)}
        <div class="toolbar note">
          {#each lines as { label, color } (label)}<Swatch {label} {color} />{/each}
        </div>
        <div class="cards">
          {#each Object.keys(METRICS) as MetricName[] as metric (metric)}
            {const series = $derived(seriesOf(byId, metric))}
            {#if series.length > 0}<Chart title={METRICS[metric]} {series} />{/if}
          {/each}
        </div>
      {:else}
        <Empty title="No curves of this stage">They appear once one of the runs trains in it.</Empty>
      {/if}
    </Section>
  {/snippet}
</Loaded>

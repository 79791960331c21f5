<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import type uPlot from 'uplot';
  import { formatCount } from '../../reports/format.ts';
  import { formatMeasure } from '../format.ts';
  import { alignSeries, type ChartLook, createChart, type Range, type Series } from './chart.ts';

  interface Props extends ChartLook {
    title: string;
    series: Series[];
    xRange?: Range;
    onzoom?: (range: Range) => void;
    /** A legend or a note. */
    children?: Snippet;
  }
  const { title, series, turn, yRange, xRange, onzoom, children }: Props = $props();

  const dark = new MediaQuery('prefers-color-scheme: dark');
  let plot = $state.raw<uPlot>();
  let pointed = $state<number>();
  let width = $state(0);
  let height = $state(0);

  // As text, so that new points alone do not rebuild the plot under the pointer.
  const look = $derived(JSON.stringify({ series: series.map(({ label, color }) => ({ label, color })), turn, yRange }));
  const data = $derived(alignSeries(series));
  const index = $derived(Math.min(pointed ?? Infinity, data[0].length - 1));
  const reading = $derived(data.slice(1).findLast((values) => typeof values[index] === 'number')?.[index]);

  function draw(element: HTMLElement): () => void {
    void dark.current;
    const created = createChart(element, JSON.parse(look), {
      onPoint: (point) => (pointed = point),
      onZoom: onzoom,
      xRange: () => untrack(() => xRange),
    });
    plot = created;
    return () => created.destroy();
  }

  $effect(() => {
    void xRange;
    plot?.setData(data);
  });
  $effect(() => plot?.setSize({ width, height }));
</script>

<figure class="card padded stack" aria-label={title}>
  <figcaption class="row spread">
    <h3 class="clipped" {title}>{title}</h3>
    {#if typeof reading === 'number' && (series.length === 1 || turn !== undefined)}
      <span class="number">{formatMeasure(reading)} <span class="note">at {formatCount(data[0][index])}</span></span>
    {/if}
  </figcaption>
  <div class="plot" bind:clientWidth={width} bind:clientHeight={height} {@attach draw}></div>
  {@render children?.()}
</figure>

<style>
  figure {
    --gap: var(--space-2);
  }
  .plot {
    font-size: var(--text-small);
    height: 10rem;
    overflow: hidden;
  }
  .plot :global(.u-select) {
    background: color-mix(in srgb, var(--accent) 15%, transparent);
  }
</style>

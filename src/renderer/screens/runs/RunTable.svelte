<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import { METHODS } from '../../../contract/methods.ts';
  import { runLink } from '../../../contract/routes.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { showValue } from '../../../contract/settings.ts';
  import { formatDuration, modelName } from '../../../reports/format.ts';
  import { formatMoment, methodColor, runTitle } from '../../format.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Performance from '../../ui/Performance.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import Swatch from '../../ui/Swatch.svelte';
  import { Viewport } from '../../ui/viewport.svelte.ts';
  import { differingSettings, headlineOf, settingOf } from './table.ts';

  const NAMED_WIDTHS: Partial<Record<string, number>> = { 'benchmark.name': 7.5, model: 12.5, seed: 4.5 };
  const LEADING = Object.keys(NAMED_WIDTHS);

  const { runs, order, ticked }: { runs: RunSummary[]; order: string; ticked: SvelteSet<string> } = $props();
  const viewport = new Viewport(56, () => runs.length);
  const { first, end, before, after } = $derived(viewport.window);
  const differing = $derived(differingSettings(runs).filter((path) => path !== 'method'));
  const paths = $derived([
    ...LEADING.filter((path) => differing.includes(path)),
    ...differing.filter((path) => !LEADING.includes(path)),
  ]);

  /** In rem. They are fixed, since widths that followed the rows in view would shift as those scroll. */
  const settingWidths = $derived(paths.map((path) => NAMED_WIDTHS[path] ?? 2.75 + 0.42 * path.length));
  const widths = $derived([2.5, 12, 8.5, 9.5, 12.5, ...settingWidths, 8.5, 7.5]);

  function tick(chosen: RunSummary[], wanted: boolean): void {
    for (const { id } of chosen) ticked[wanted ? 'add' : 'delete'](id);
  }
</script>

{#snippet heading(column: string, label: string, number = false)}
  {const direction = $derived(order === column ? 'ascending' : order === `-${column}` ? 'descending' : undefined)}
  <th class={{ number }} aria-sort={direction}>
    <button type="button" onclick={() => choose({ order: direction === 'descending' ? column : `-${column}` })}>
      {label}<span aria-hidden="true">{direction ? (direction === 'ascending' ? ' ↑' : ' ↓') : ''}</span>
    </button>
  </th>
{/snippet}

<div
  class="card scrolls"
  bind:clientHeight={viewport.height}
  onscroll={(event) => (viewport.top = event.currentTarget.scrollTop)}
>
  <table
    aria-label="Runs"
    aria-rowcount={runs.length + 1}
    style:min-width="{widths.reduce((sum, width) => sum + width)}rem"
  >
    <colgroup>
      {#each widths as width, column (column)}<col style:width={column === 1 ? undefined : `${width}rem`} />{/each}
    </colgroup>
    <thead>
      <tr>
        <th class="tick">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={runs.every(({ id }) => ticked.has(id))}
            onchange={(event) => tick(runs, event.currentTarget.checked)}
          />
        </th>
        {@render heading('name', 'Run')}
        {@render heading('state', 'State')}
        {@render heading('method', 'Method')}
        {@render heading('performance', 'Performance', true)}
        {#each paths as path (path)}{@render heading(path, path === 'benchmark.name' ? 'benchmark' : path)}{/each}
        {@render heading('started', 'Created', true)}
        {@render heading('time', 'Time', true)}
      </tr>
    </thead>
    <tbody>
      <tr aria-hidden="true" style:height="{before}px"></tr>
      {#each runs.slice(first, end) as run, offset (run.id)}
        <tr
          aria-rowindex={first + offset + 2}
          class={{ ticked: ticked.has(run.id) }}
          style:height="{viewport.rowHeight}px"
        >
          <td class="tick">
            <input
              type="checkbox"
              aria-label="Select {runTitle(run)}"
              checked={ticked.has(run.id)}
              onchange={(event) => tick([run], event.currentTarget.checked)}
            />
          </td>
          <th scope="row">
            <div class="clipped name"><a href={runLink(run.id)} title={run.name}>{run.name}</a></div>
            <div class="row note name">
              {run.id}{#each run.tags as tag (tag)}<span class="tag">{tag}</span>{/each}
            </div>
          </th>
          <td><StateBadge state={run.state} /></td>
          <td><Swatch color={methodColor(run.method)} label={METHODS[run.method].title} /></td>
          <td class="number"><Performance {...headlineOf(run)} /></td>
          {#each paths as path (path)}
            {const value = $derived(showValue(settingOf(run, path)))}
            <td class={['clipped', { muted: !(path in run.settings) }]} title={value}>
              {path === 'model' ? modelName(value) : value}
            </td>
          {/each}
          <td class="number">{formatMoment(run.createdAt)}</td>
          <td class="number">{formatDuration(run.elapsedSeconds)}</td>
        </tr>
      {/each}
      <tr aria-hidden="true" style:height="{after}px"></tr>
    </tbody>
  </table>
</div>

<style>
  .card {
    min-height: 8rem;
    overflow-anchor: none;
    will-change: scroll-position;
  }
  table {
    border-collapse: separate;
    border-spacing: 0;
    table-layout: fixed;
  }
  thead th {
    background: var(--surface);
    box-shadow: inset 0 -1px var(--line);
    position: sticky;
    top: 0;
    z-index: 2;
  }
  button {
    background: none;
    border: none;
    cursor: pointer;
    padding: 0;
  }
  th[aria-sort],
  button:hover {
    color: var(--ink);
  }
  tbody :is(th, td) {
    border-bottom: var(--border);
    padding-block: 0;
    white-space: nowrap;
  }
  tr {
    background: var(--surface);
  }
  .ticked {
    background: color-mix(in srgb, var(--accent) 6%, var(--surface));
  }
  /* The name stays in view beside any number of settings. */
  tr > :nth-child(2) {
    background: inherit;
    left: 0;
    position: sticky;
    z-index: 1;
  }
  thead tr > :nth-child(2) {
    z-index: 3;
  }
  .tick {
    padding-right: 0;
  }
  input {
    display: block;
  }
  .name {
    overflow: hidden;
  }
</style>

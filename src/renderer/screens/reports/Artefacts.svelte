<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Table from '@lucide/svelte/icons/table';
  import type { ReportSettings } from '../../../contract/report.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import ExportButton from '../../ui/ExportButton.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PickList from '../../ui/PickList.svelte';
  import ReportTable from '../../ui/ReportTable.svelte';
  import FigurePreview from './FigurePreview.svelte';

  const TABLE_FORMATS = { tex: 'LaTeX', md: 'Markdown', html: 'HTML', csv: 'CSV' };
  const FIGURE_FORMATS = { pdf: 'PDF', svg: 'SVG', png: 'PNG', csv: 'CSV' };

  const props: { report: ReportSettings; finishedRuns: number; shownId: string | undefined } = $props();
  /** As text, so that only a real change of settings, or a run that finishes, builds it again. */
  const wanted = $derived(JSON.stringify([props.report, props.finishedRuns]));
  const query = new Query(async (lab) => {
    const [report]: [ReportSettings] = JSON.parse(wanted);
    return { report, ...(await lab.outline(report)) };
  });
</script>

<Loaded {query} what="the report">
  {#snippet children({ report, tables, figures })}
    {const all = $derived([...tables, ...figures])}
    {const picked = $derived(
      Math.max(
        0,
        all.findIndex(({ id }) => id === props.shownId),
      ),
    )}
    {const { id, title, notes } = $derived(all[picked])}
    {const table = $derived(tables.at(picked))}
    <div class="panes">
      <PickList
        label="Tables and figures"
        count={all.length}
        {picked}
        onpick={(index) => choose({ show: all[index].id })}
      >
        {#snippet row(index)}
          {const [name, scope] = $derived(all[index].title.split(/: (.*)/s))}
          {const Icon = $derived(index < tables.length ? Table : ChartColumn)}
          <Icon size={14} color="var(--muted)" />
          <span class="clipped" title={all[index].title}>{name}</span>
          <span></span>
          <span class="note clipped">
            {index < tables.length ? 'Table' : 'Figure'}{scope ? ` · ${scope.split(', ').reverse().join(', ')}` : ''}
          </span>
        {/snippet}
      </PickList>
      <article class="card padded stack scrolls" aria-label={title}>
        <h2>{title}</h2>
        <div class="row" role="group" aria-label="Export">
          {#each Object.entries(table ? TABLE_FORMATS : FIGURE_FORMATS) as [format, label] (format)}
            <ExportButton request={{ kind: 'report', report, what: id, format }}>{label}</ExportButton>
          {/each}
        </div>
        {#if table}
          <ReportTable {table} />
        {:else}
          {#key id}<FigurePreview {report} {id} {title} />{/key}
          <p class="note">{notes.join(' ')}</p>
        {/if}
      </article>
    </div>
  {/snippet}
</Loaded>

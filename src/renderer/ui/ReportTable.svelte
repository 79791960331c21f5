<script lang="ts">
  import type { ShownTable } from '../../contract/report.ts';

  const { table }: { table: ShownTable } = $props();
  const { header, labels } = $derived(table);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="card" role="group" aria-label={table.title} tabindex="0">
  <table>
    <thead>
      <tr>
        {#each header as title, column (column)}<th class={{ number: column >= labels }}>{title}</th>{/each}
      </tr>
    </thead>
    {#each table.sections as { title, rows }, section (section)}
      <tbody>
        <tr><th class="group" colspan={header.length} scope="rowgroup">{title}</th></tr>
        {#each rows as cells, row (row)}
          <tr>
            {#each cells as given, column (column)}
              {const cell = $derived(typeof given === 'string' ? { text: given } : given)}
              <td class={{ number: column >= labels }}>
                <svelte:element this={cell.best ? 'strong' : 'span'}>{cell.text}</svelte:element>
                {#if cell.detail}<div class="note">{cell.detail.replace(/(?<=[,n=]) /g, '\u00a0')}</div>{/if}
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    {/each}
  </table>
</div>
<p class="note">{table.notes.join(' ')}</p>

<style>
  table {
    font-size: var(--text-small);
  }
  td,
  thead th {
    padding: var(--space-1) var(--space-2);
  }
  th.group {
    padding-left: var(--space-2);
  }
  .note {
    white-space: normal;
  }
  td {
    vertical-align: baseline;
    white-space: nowrap;
  }
  thead th {
    white-space: normal;
  }
</style>

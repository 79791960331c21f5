<script lang="ts">
  import type { Provenance, Run } from '../../../contract/run.ts';
  import { formatGigabytes } from '../../../reports/format.ts';
  import Facts from '../../ui/Facts.svelte';
  import Section from '../../ui/Section.svelte';
  import { groupSettings } from './settings.ts';

  const { run }: { run: Run } = $props();

  function factsOf(provenance: Provenance): Record<string, string> {
    return {
      Lab: provenance.labVersion,
      Benchmark: provenance.benchmarkVersion,
      ...(provenance.modelCommit === null ? {} : { 'Model commit': provenance.modelCommit }),
      Processor: provenance.cpu,
      Device: provenance.device,
      Threads: String(provenance.threads),
      'Peak memory': formatGigabytes(run.peakMemoryBytes),
      Platform: `${provenance.platform}, Node.js ${provenance.node}`,
    };
  }
</script>

<Section title="Provenance">
  <div class="card padded stack">
    <Facts facts={{ Run: run.id, Folder: run.folder }} />
    {#if run.provenance}<Facts facts={factsOf(run.provenance)} />{/if}
  </div>
</Section>
<Section title="Settings">
  <div class="card">
    <table>
      <thead><tr><th>Setting</th><th>Value</th><th>Meaning</th></tr></thead>
      {#each groupSettings(run.experiment) as [group, settings] (group)}
        <tbody>
          <tr><th class="group" colspan="3" scope="rowgroup">{group}</th></tr>
          {#each settings as { path, value, help } (path)}
            <tr>
              <th scope="row"><code>{path}</code></th>
              <td>{value}</td>
              <td class="muted">{help}</td>
            </tr>
          {/each}
        </tbody>
      {/each}
    </table>
  </div>
</Section>

<style>
  table {
    table-layout: fixed;
  }
  thead th:first-child {
    width: 25%;
  }
  thead th:last-child {
    width: 45%;
  }
  td {
    overflow-wrap: anywhere;
  }
  .group {
    background: var(--page);
    font-size: var(--text-small);
    font-weight: 600;
    padding-block: var(--space-1);
  }
</style>

<script lang="ts">
  import type { Provenance, Run } from '../../../contract/run.ts';
  import { experimentFields, showValue, valueAt } from '../../../contract/settings.ts';
  import { formatGigabytes } from '../../../reports/format.ts';
  import Facts from '../../ui/Facts.svelte';
  import { bySection, labelOf } from '../../ui/fields.ts';
  import Section from '../../ui/Section.svelte';

  const { run }: { run: Run } = $props();

  function factsOf(provenance: Provenance): Record<string, string> {
    return {
      Lab: provenance.labVersion,
      Benchmark: provenance.benchmarkVersion,
      ...(provenance.modelCommit === null ? {} : { 'Model commit': provenance.modelCommit }),
      Processor: provenance.cpu,
      Device: `${provenance.device === 'cpu' ? 'CPU' : provenance.device}, ${run.experiment.precision}`,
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
    {#if run.reused.length > 0}<Facts facts={{ 'Taken over from other runs': run.reused.join(', ') }} />{/if}
  </div>
</Section>
<Section title="Settings">
  {#snippet aside()}<span class="note">Those in bold are not at their default.</span>{/snippet}
  <div class="card">
    <table>
      <thead><tr><th>Setting</th><th>Value</th><th>Meaning</th></tr></thead>
      {#each bySection(experimentFields(run.benchmark)) as [section, fields] (section)}
        <tbody>
          <tr><th class="group" colspan="3" scope="rowgroup">{labelOf(section)}</th></tr>
          {#each fields as { path, help, reference } (path)}
            <tr>
              <th scope="row"><code>{path}</code></th>
              <td class={{ changed: path in run.settings }}>{showValue(valueAt(run.experiment, path))}</td>
              <td class="muted">{[help, reference].filter(Boolean).join('. ')}</td>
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
  .changed {
    font-weight: 600;
  }
</style>

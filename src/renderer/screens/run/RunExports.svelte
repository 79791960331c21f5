<script lang="ts">
  import { isExample } from '../../../contract/example.ts';
  import type { ReportSettings } from '../../../contract/report.ts';
  import type { Run } from '../../../contract/run.ts';
  import { isPrompted } from '../../../contract/methods.ts';
  import ExportButton from '../../ui/ExportButton.svelte';
  import Section from '../../ui/Section.svelte';

  const { run }: { run: Run } = $props();
  const report: ReportSettings = $derived({ name: run.name, sources: [run.id], paper: false, width: 'single' });
</script>

{#if !isPrompted(run.method) && run.stages.some(({ stage, status }) => stage !== 'setup' && status !== 'pending')}
  <Section title="Export">
    <div class="row">
      {#if !isExample(run.id)}<ExportButton request={{ kind: 'adapters', name: run.id }}>
          PEFT adapters
        </ExportButton>{/if}
      <ExportButton request={{ kind: 'report', report, what: 'metrics' }}>Curves as CSV</ExportButton>
      <ExportButton request={{ kind: 'report', report, what: 'tensorboard' }}>TensorBoard events</ExportButton>
    </div>
  </Section>
{/if}

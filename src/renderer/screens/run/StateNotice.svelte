<script lang="ts">
  import { isExample } from '../../../contract/example.ts';
  import type { Run } from '../../../contract/run.ts';
  import { formatPoints } from '../../../reports/format.ts';
  import { link, runLink } from '../../../contract/routes.ts';
  import Notice from '../../ui/Notice.svelte';
  import ExampleNotice from '../grids/ExampleNotice.svelte';

  const { run }: { run: Run } = $props();
</script>

{#if isExample(run.id)}
  <ExampleNotice />
{:else if run.state === 'failed'}
  <Notice tone="bad" title="The run failed" message={run.error?.message}>
    <p>
      {#if run.error?.input}
        Put that right and resume, or clone the run if a setting must change.
      {:else}
        The <a href={runLink(run.id, 'log')}>log</a> has the details. Resume tries again from the last checkpoint, and Clone
        with other settings.
      {/if}
    </p>
  </Notice>
{:else if run.state === 'interrupted'}
  <Notice tone="warning" title="The run lost its process">
    The machine may have shut down or run out of memory. Resume continues from the last checkpoint.
  </Notice>
{:else if run.state === 'stopped'}
  <Notice tone="neutral" title="The run is stopped">Resume continues from the last checkpoint.</Notice>
{:else if run.state === 'stopping'}
  <Notice tone="neutral" title="The run is stopping">It saves a checkpoint first, so that you can resume it.</Notice>
{:else if run.state === 'queued'}
  <Notice tone="neutral" title="The run is queued">
    <p>It starts by itself when there is room for it. You can reorder the <a href={link('runs')}>queue</a>.</p>
  </Notice>
{:else if run.evaluationFault}
  <Notice tone="warning" title="The latest evaluation did not finish" message={run.evaluationFault}>
    The earlier results stand. Evaluate starts it anew.
  </Notice>
{/if}
{#if run.collapse}
  <Notice tone="warning" title="The agent has collapsed">
    Validation fell from {formatPoints(run.collapse.best)} to {formatPoints(run.collapse.latest)}. Evaluate the best
    checkpoint, or clone the run with a lower learning rate.
  </Notice>
{/if}

<script lang="ts">
  import { untrack } from 'svelte';
  import { type Split, splitSchema } from '../../../contract/benchmark.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import type { Run } from '../../../contract/run.ts';
  import { agentsOf, finalStage, keepsBest } from '../../../contract/stages.ts';
  import { splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import PathInput from '../../ui/PathInput.svelte';
  import Select from '../../ui/Select.svelte';

  const { run, onclose }: { run: Run; onclose: () => void } = $props();
  const { experiment } = untrack(() => run);
  let stage = $state(finalStage(experiment));
  let checkpoint = $state(experiment.evaluation.checkpoint);
  let split = $state<Split | 'file'>(experiment.evaluation.splits[0]);
  let file = $state('');
  let limit = $state<number | null>(null);

  const evaluate = (lab: LabApi): Promise<unknown> =>
    lab.evaluateRun(run.id, {
      stage,
      checkpoint,
      limit: limit ?? undefined,
      ...(split === 'file' ? { tasks: file } : { split }),
    });
</script>

<Dialog title="Evaluate {run.name}" verb="Evaluate" request={evaluate} {onclose}>
  <Select
    stacked
    label="Agent"
    options={agentsOf(experiment).map((agent) => [agent, STAGE_TITLES[agent]])}
    value={stage}
    onchange={(agent) => (stage = agent)}
  />
  {#if keepsBest(stage)}
    <Select
      stacked
      label="Checkpoint"
      options={[
        ['last', 'The last'],
        ['best', 'The best on validation tasks'],
      ]}
      value={checkpoint}
      onchange={(which) => (checkpoint = which)}
    />
  {/if}
  <Select
    stacked
    label="Tasks"
    options={[
      ...splitSchema.options.map((name): [Split | 'file', string] => [name, splitName(name)]),
      ['file', 'From a file'],
    ]}
    value={split}
    onchange={(name) => (split = name)}
  />
  {#if split === 'file'}<PathInput
      label="JSONL file with an id and a task on each line"
      required
      bind:value={file}
    />{/if}
  <label class="labelled">
    Most tasks <input
      type="number"
      min="1"
      placeholder={split === 'file' ? 'All' : String(experiment.evaluation.tasks)}
      bind:value={limit}
    />
  </label>
  <p class="note">It joins the queue. Its result replaces an earlier one of the same agent, checkpoint and tasks.</p>
</Dialog>

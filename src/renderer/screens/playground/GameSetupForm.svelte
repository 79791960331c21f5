<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { isExample } from '../../../contract/example.ts';
  import type { GameSetup } from '../../../contract/api/playground.ts';
  import { type Split, splitSchema } from '../../../contract/benchmark.ts';
  import { type TunedStage, tunedStageSchema } from '../../../contract/experiment.ts';
  import { isPrompted } from '../../../contract/methods.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import { runTitle } from '../../format.ts';
  import { chooseFiles } from '../../lab/files.svelte.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import BenchmarkFields from '../draft/BenchmarkFields.svelte';
  import { Form } from '../draft/form.svelte.ts';
  import { BENCHMARK_OPTIONS } from '../draft/options.ts';

  const MAX_TASK_BYTES = 500_000;

  const { runs, busy, onopen }: { runs: RunSummary[]; busy: boolean; onopen: (setup: GameSetup) => void } = $props();
  const form = new Form({ changes: {} });
  let runId = $state('');
  let stage = $state<TunedStage>('online');
  let split = $state<Split>('validation');
  let typedTask = $state('');
  let adjusting = $state(false);
  const id = $props.id();

  const trained = $derived(
    runs.filter(({ id, method, state }) => !isPrompted(method) && state === 'finished' && !isExample(id)),
  );
  const run = $derived(trained.find((candidate) => candidate.id === runId));
  const changes = $derived(run?.settings ?? form.draft.changes);
  const tasks = new Query((lab) => {
    typedTask = '';
    return lab.listTasks(changes, split);
  });
  const listed = $derived(tasks.error === undefined ? (tasks.value ?? []) : []);
  const taskId = $derived(typedTask.trim() || listed.at(0));
  const open = (task: GameSetup['task']): void => onopen({ changes, task, agent: run && { runId, stage } });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (taskId) open({ id: taskId });
  }

  async function openFile(): Promise<void> {
    const [file] = (await chooseFiles()) ?? [];
    if (!file) return;
    if (file.size > MAX_TASK_BYTES) throw new Error(`${file.name} is over the limit of ${MAX_TASK_BYTES / 1000} kB.`);
    open({ id: file.name, source: (await file.text()).replace(/\r\n?/g, '\n') });
  }
</script>

<form class="card padded stack scrolls" aria-label="Task" onsubmit={submit}>
  <Select
    stacked
    label="Agent"
    none="None: play by hand"
    options={trained.map((other) => [other.id, runTitle(other)])}
    value={runId}
    onchange={(chosen) => (runId = chosen)}
  />
  {#if run}
    <Select
      stacked
      label="After the stage"
      options={tunedStageSchema.options.map((name) => [name, STAGE_TITLES[name]])}
      value={stage}
      onchange={(chosen) => (stage = chosen)}
    />
  {:else}
    <Select
      stacked
      label="Benchmark"
      options={BENCHMARK_OPTIONS}
      value={String(form.valueAt('benchmark.name'))}
      onchange={(name) => form.set('benchmark.name', name)}
    />
    <Button onclick={() => (adjusting = true)}>Its settings…</Button>
  {/if}
  <Select
    stacked
    label="Split"
    options={splitSchema.options.map((name) => [name, splitName(name)])}
    value={split}
    onchange={(chosen) => (split = chosen)}
  />
  <label class="labelled">
    Task id
    <input list={id} autocomplete="off" placeholder={listed.at(0)} bind:value={typedTask} />
    <datalist {id}>
      {#each listed as task (task)}<option value={task}></option>{/each}
    </datalist>
  </label>
  {#if tasks.error}<Notice tone="warning" title="No tasks to list" message={tasks.error} />{/if}
  <div class="row wrapped">
    <Button primary type="submit" icon={Play} disabled={!taskId} aria-busy={busy}>Play</Button>
    <ActionButton what="open that task" request={openFile}>From a file</ActionButton>
  </div>
</form>
{#if adjusting}
  <Dialog title="Benchmark" verb="Done" request={() => undefined} onclose={() => (adjusting = false)}>
    <BenchmarkFields {form} />
  </Dialog>
{/if}

<style>
  form {
    --gap: var(--space-4);
    align-self: start;
    max-height: 100%;
  }
</style>

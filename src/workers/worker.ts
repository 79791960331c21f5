// The piscina entry. onnxruntime blocks this thread, so the heartbeat lives on the runner's main one.
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { inspect } from 'node:util';
import { loadBenchmark } from '../benchmarks/index.ts';
import { splitSchema, type Benchmark } from '../contract/benchmark.ts';
import { CPU, describeDevice, type Plan } from '../contract/compute.ts';
import { InputError, messageOf } from '../contract/errors.ts';
import type { Episode } from '../contract/episode.ts';
import { progressSchema, Stopped, type Progress } from '../contract/journal.ts';
import { isPrompted } from '../contract/methods.ts';
import type { Provenance } from '../contract/run.ts';
import { loadDemonstrations } from '../datasets/demonstrations.ts';
import { seenAmong } from '../datasets/seen.ts';
import { threadCount } from '../engine/threads.ts';
import { labVersion } from '../io/package.ts';
import { evaluateFinished, runMethod } from '../methods/index.ts';
import { EXAMPLE_POOL } from '../methods/prompting/index.ts';
import type { Attempt } from '../runs/attempts.ts';
import { readJson, writeJson } from '../runs/files.ts';
import { readRunRecord, type RunFolder } from '../runs/folder.ts';
import { appendToLog, FolderJournal } from '../runs/journal.ts';
import type { Job } from '../runs/runner-api.ts';
import { planToRun } from './plans.ts';
import { fetchModel, locateModel, modelStamp } from './prepare-model.ts';

export type Outcome = Pick<Attempt, 'state' | 'error'>;

export interface Task extends Job {
  /** Shared with the runner's main thread, which sets it to 1 to ask for a checkpoint and a stop. */
  halt: Int32Array;
}

function recordProvenance(folder: RunFolder, modelCommit: string | null, benchmark: Benchmark, plan?: Plan): void {
  const device = describeDevice(plan?.device ?? CPU);
  const provenance: Provenance = {
    labVersion: labVersion(),
    node: process.versions.node,
    platform: `${process.platform} ${process.arch}`,
    cpu: cpus().at(0)?.model ?? 'unknown',
    threads: threadCount(),
    device,
    modelCommit,
    benchmarkVersion: benchmark.version,
  };
  appendToLog(folder, JSON.stringify(provenance));

  const first = existsSync(folder.checkpoint) ? (readJson(folder.provenance) as Provenance | undefined) : undefined;
  if (!first) writeJson(folder.provenance, provenance);
  else if (first.benchmarkVersion !== benchmark.version) {
    throw new InputError(
      `The run began on benchmark version ${first.benchmarkVersion}, which is now ${benchmark.version}, ` +
        'so its scores would not be comparable. Start a new run.',
    );
  } else if (!first.device.endsWith(device)) {
    writeJson(folder.provenance, { ...first, device: `${first.device}, then ${device}` });
  }
}

async function perform({ workspace, folder, attempt, evaluation, until, room, halt }: Task): Promise<void> {
  const { experiment, modelCommit, reuse } = readRunRecord(folder);
  const order = progressSchema.shape.stage.options;
  const mustYield = (stage: Progress['stage']): boolean =>
    Atomics.load(halt, 0) === 1 || (until !== undefined && order.indexOf(stage) > order.indexOf(until));
  const journal = new FolderJournal(folder, attempt, evaluation ? 'evaluate' : 'train', reuse, mustYield);
  // Set-up has no state to save, so it can stop wherever it reports.
  const onProgress = (activity: string, done = 0, total = 0): void => {
    if (journal.stopRequested()) throw new Stopped();
    journal.progress({ stage: 'setup', activity, done, total });
  };

  onProgress('Loading the benchmark');
  const benchmark = await loadBenchmark(experiment.benchmark, { dataFolder: workspace.benchmarks, onProgress });
  try {
    onProgress('Finding the model');
    const request = { model: experiment.model, workspace, commit: modelCommit, onProgress };
    const located = experiment.endpoint.url ? undefined : await locateModel(request);
    const plan = located && (await planToRun(experiment, located.shape, room));
    if (plan) appendToLog(folder, JSON.stringify(plan));
    const modelFolder = located && (await fetchModel(located));
    const model = { folder: modelFolder, stamp: modelCommit ?? modelStamp(modelFolder), plan };
    const run = { experiment, model, benchmark, journal };

    const prompted = isPrompted(experiment.method);
    const examplesData = { episodes: EXAMPLE_POOL, mistakeRate: 0, variedShare: 0 };
    const data = { ...experiment.data, ...(prompted && examplesData) };
    const demonstrate = async (): Promise<Episode[]> =>
      prompted && experiment.prompting.demonstrations === 0
        ? []
        : loadDemonstrations({ ...experiment, data }, benchmark, {
            datasetsFolder: workspace.datasets,
            onProgress: (done, total) => onProgress('Preparing demonstrations', done, total),
          });

    if (evaluation) {
      const examples = prompted ? await demonstrate() : [];
      const { stage, checkpoint, sets, limit } = evaluation;
      for (const { split, tasks: given } of sets) {
        const tasks = (given ?? (await benchmark.tasks(splitSchema.parse(split)))).slice(0, limit);
        if (tasks.length === 0) throw new InputError(`The benchmark has no ${split} tasks.`);
        const seen = given && (await seenAmong(tasks, experiment, benchmark, workspace.datasets));
        await evaluateFinished(run, examples, { stage, checkpoint, split, tasks, seen });
      }
      return;
    }
    recordProvenance(folder, modelCommit, benchmark, plan);
    await runMethod(run, await demonstrate());
  } finally {
    await benchmark.close?.();
  }
}

/** Returns its errors, since they would lose their class on the way to the main thread. */
export default async function work(job: Task): Promise<Outcome> {
  try {
    await perform(job);
    return { state: 'finished', error: null };
  } catch (error) {
    if (error instanceof Stopped) return { state: 'stopped', error: null };
    const input = error instanceof InputError;
    appendToLog(job.folder, input ? error.message : inspect(error));
    return { state: 'failed', error: { message: messageOf(error), input } };
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import type { Benchmark } from '../../src/contract/benchmark.ts';
import type { Episode } from '../../src/contract/episode.ts';
import type { experimentSchema } from '../../src/contract/experiment.ts';
import type { Evaluation, Journal, MetricRow, RecordedRollout } from '../../src/contract/journal.ts';
import { writeTinyModel } from '../../src/engine/tiny-model.ts';
import { resolveExperiment } from '../../src/main/settings.ts';
import { runMethod } from '../../src/methods/index.ts';

type Settings = z.input<typeof experimentSchema>;

/** One lock and one try: key `a` opens it, and any other command is refused. */
export const locks: Benchmark = {
  version: 'locks',
  tasks: (split) => Promise.resolve(Array.from({ length: 200 }, (_, index) => ({ id: `${split} ${index}` }))),
  open: () =>
    Promise.resolve({
      task: 'lock',
      observation: '',
      step: (key) => ({
        observation: key === 'a' ? 'open' : 'no',
        score: Number(key === 'a'),
        done: true,
        valid: key === 'a',
      }),
    }),
};

/** Half of them use the wrong key, and nothing marks those. */
export const HALF_WRONG = ['a', 'b'].map((command): Episode => {
  const [valid, score] = [command === 'a', Number(command === 'a')];
  const steps = [{ command, finished: true, observation: valid ? 'open' : 'no', score, valid }];
  return { taskId: command, task: 'lock', score, segments: [{ subgoal: 'o', observation: '', steps }] };
});

const BASE = {
  lora: { rank: 8, alpha: 16 },
  agent: { maxSteps: 1, maxPlannerTokens: 3, maxExecutorTokens: 9, temperature: 1, topP: 1, topK: 0 },
  planner: { updates: 20, learningRate: 0.02 },
  warmup: { updates: 80, batchSize: 2, learningRate: 0.02 },
  critic: { hiddenSize: 16, fitSegments: 20, fitUpdates: 150, fitLearningRate: 0.01, learningRate: 1e-3 },
  offline: { updates: 20, batchSize: 4, learningRate: 2e-3, validateEvery: 10 },
  online: { rounds: 1, episodesPerRound: 8, updatesPerRound: 2, batchSize: 4, learningRate: 2e-3 },
  evaluation: { splits: ['id'], tasks: 200, validationTasks: 4 },
} satisfies Settings;

export class MemoryJournal implements Journal {
  metrics: MetricRow[] = [];
  rollouts: RecordedRollout[] = [];
  evaluations: Evaluation[] = [];
  /** Asks for a stop at every pause with this many before it. */
  stopEvery = Infinity;
  private pauses = 0;
  private saved?: { state: Uint8Array; lengths: number[] };

  constructor(private readonly folder: string) {}

  progress = () => undefined;
  metric = (row: MetricRow) => void this.metrics.push(row);
  rollout = (rollout: RecordedRollout) => void this.rollouts.push(rollout);
  evaluation = (evaluation: Evaluation) => void this.evaluations.push(evaluation);
  stopRequested = () => ++this.pauses % this.stopEvery === 0;
  mark = () => ({});
  share = () => undefined;
  adopt = () => undefined;
  adapterFolder = (name: string) => join(this.folder, name);

  saveCheckpoint(state: Uint8Array) {
    this.saved = { state, lengths: this.logs.map(({ length }) => length) };
  }

  restoreCheckpoint() {
    for (const [index, log] of this.logs.entries()) log.length = this.saved?.lengths[index] ?? 0;
    return this.saved?.state;
  }

  weights(name: string) {
    return readFileSync(join(this.adapterFolder(name), 'adapter_model.safetensors'), 'base64');
  }

  performance(stage: string) {
    const scores = this.evaluations.find((evaluation) => evaluation.stage === stage)?.scores ?? [];
    return scores.reduce((sum, { score }) => sum + score, 0) / scores.length;
  }

  series(stage: string, name: string) {
    return this.metrics.filter((row) => row.stage === stage && name in row.values).map(({ values }) => values[name]);
  }

  private get logs() {
    return [this.metrics, this.rollouts, this.evaluations];
  }
}

let jobs = 0;

export function toyJob(scratch: string, changes: Settings = {}) {
  const folder = join(scratch, 'model');
  writeTinyModel(folder);
  const journal = new MemoryJournal(join(scratch, `job ${jobs++}`));
  return {
    experiment: resolveExperiment(BASE, Object.entries(changes)),
    model: { folder, stamp: '' },
    benchmark: locks,
    journal,
  };
}

export async function trainToy(scratch: string, changes: Settings, demonstrations = HALF_WRONG, benchmark = locks) {
  const job = { ...toyJob(scratch, changes), benchmark };
  await runMethod(job, demonstrations);
  return job.journal;
}

import { createHash } from 'node:crypto';
import type { Benchmark } from '../contract/benchmark.ts';
import type { Plan } from '../contract/compute.ts';
import type { Experiment } from '../contract/experiment.ts';
import type { Journal, LogMark } from '../contract/journal.ts';
import type { Checkpoints } from './checkpoints.ts';

/** Raise it with any change to what a stage computes, so that earlier results are not taken for the new ones. */
const METHODS_VERSION = 2;

export interface Job {
  experiment: Experiment;
  /** `stamp` changes whenever the weights do. An endpoint's model has no folder. */
  model: { folder?: string; stamp: string; plan?: Plan };
  benchmark: Benchmark;
  journal: Journal;
}

/** A hash of plain data, in which a typed array stands for its bytes. */
export function digest(value: unknown): string {
  const hash = (data: string | Float32Array): string => createHash('sha256').update(data).digest('hex');
  return hash(JSON.stringify(value, (_, part: unknown) => (part instanceof Float32Array ? hash(part) : part)));
}

interface Sharing {
  /** All that the result depends on, beyond the model, the benchmark, the seed and the agent's settings. */
  inputs: unknown;
  adapters?: string[];
  /** The names of what the work keeps for the rest of the run. */
  kept?: string[];
}

/** The benchmark and the records that every method works with. */
export class Session {
  readonly experiment: Experiment;
  readonly benchmark: Benchmark;
  readonly journal: Journal;
  private readonly ground: unknown;

  constructor(
    { experiment, benchmark, journal, model }: Job,
    readonly checkpoints: Checkpoints,
  ) {
    this.experiment = experiment;
    this.benchmark = benchmark;
    this.journal = journal;
    const { seed, agent, lora, optimizer, roles, precision } = experiment;
    const setting = [experiment.model, model.stamp, experiment.benchmark, benchmark.version];
    this.ground = [METHODS_VERSION, ...setting, seed, agent, lora, optimizer, roles, precision];
  }

  /** Does `work` once, or takes its result from a run that has done the same. `title` is also its scope. */
  shared(title: string, { inputs, adapters = [], kept = [] }: Sharing, work: () => Promise<void>): Promise<void> {
    const { checkpoints, journal } = this;
    if (!checkpoints.resumable) return checkpoints.once(title, work);
    return checkpoints.once(title, async () => {
      // The key is kept, since the work may change its inputs in place, as a stage does its critic.
      const begun = checkpoints.keep<{ key: string; since?: LogMark }>(title, 'begun', () => ({
        key: digest([this.ground, title, inputs, adapters]).slice(0, 32),
      }));
      const { key } = begun;
      // Work that has begun has lines in the logs, and is finished here.
      const adopted = begun.since ? undefined : journal.adopt(key);
      if (adopted) return checkpoints.unpack(adopted);
      const since = (begun.since ??= journal.mark());
      await work();
      journal.share(key, { title, since, adapters, state: checkpoints.pack(kept) });
    });
  }
}

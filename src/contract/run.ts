import type { Rollout } from './episode.ts';
import type { AgentStage, BenchmarkName, Experiment } from './experiment.ts';
import type { Evaluation, Progress } from './journal.ts';
import type { MethodName } from './methods.ts';
import type { Settings } from './settings.ts';

/**
 * `queued` waits for cores, memory or a device. `stopped` ended at a checkpoint on request, `failed` with
 * an error, and `interrupted` lost its runner, as in a power cut.
 */
export type RunState = 'queued' | 'running' | 'stopping' | 'stopped' | 'finished' | 'failed' | 'interrupted';

/** Whether a runner or the queue holds the run. */
export function isLive(state: RunState): boolean {
  return state === 'queued' || state === 'running' || state === 'stopping';
}

export function isResumable(state: RunState): boolean {
  return state === 'stopped' || state === 'failed' || state === 'interrupted';
}

export interface QueuedJob {
  runId: string;
  kind: 'train' | 'evaluate';
  started: boolean;
}

/** A 95% interval. */
export type Interval = [low: number, high: number];

/** One row of the result table. Performance, its change and their intervals are in points, from 0 to 100. */
export interface Result extends Omit<Evaluation, 'scores' | 'faults' | 'progress'> {
  /** Tasks that were played to their end. */
  episodes: number;
  /** Null, like `interval`, when no task was. */
  performance: number | null;
  interval: Interval | null;
  /** The paired difference from the warm-up agent, on the tasks that both played. */
  change: { difference: number; interval: Interval; tasks: number } | null;
  /** Tasks on which the environment kept breaking. */
  faults: number;
}

export interface StageProgress extends Progress {
  /** `active` is the stage that the run has reached, whether or not the run is live. */
  status: 'pending' | 'active' | 'done';
  /** Of the activity, at its speed so far. Null when that is unknown, or nothing runs. */
  secondsLeft: number | null;
}

export interface Provenance {
  labVersion: string;
  node: string;
  platform: string;
  cpu: string;
  threads: number;
  device: string;
  /** Null for a model that does not come from Hugging Face. */
  modelCommit: string | null;
  benchmarkVersion: string;
}

export interface RunError {
  message: string;
  /** The fault lies in what the user gave, not in the lab. */
  input: boolean;
}

export interface RunSummary {
  id: string;
  name: string;
  method: MethodName;
  model: string;
  benchmark: BenchmarkName;
  seed: number;
  state: RunState;
  /** ISO 8601. */
  createdAt: string;
  /** Time spent running, over all resumes. */
  elapsedSeconds: number;
  /** The active stage. Null before the run starts and once it has finished. */
  progress: StageProgress | null;
  results: Result[];
  error: RunError | null;
  tags: string[];
  /** Those that are not at their default, by path, less the name and the description. */
  settings: Settings;
}

/** Validation scores, in points. */
export interface Collapse {
  best: number;
  latest: number;
}

export interface Run extends RunSummary {
  folder: string;
  experiment: Experiment;
  /** Set-up and the method's stages, in order. */
  stages: StageProgress[];
  /** The oracle swap's rows: diagnostics, which are kept apart from the scores. */
  oracles: Result[];
  /** The stages and evaluations that another run had already done. */
  reused: string[];
  /** Null until the model and the benchmark are loaded. */
  provenance: Provenance | null;
  peakMemoryBytes: number;
  collapse: Collapse | null;
  /** Why the latest evaluation on request did not finish, if it did not. */
  evaluationFault: string | null;
}

interface EpisodeOrigin {
  /** Names the episode within its run, until a resume rewinds the run past it. */
  id: number;
  stage: AgentStage;
  split: string;
  /** Set for rollouts made while a stage trains; the others belong to an evaluation. */
  step?: number;
  /** Set once the episode's evaluation is complete. */
  checkpoint?: Evaluation['checkpoint'];
}

export interface EpisodeSummary extends EpisodeOrigin {
  taskId: string;
  /** From 0 to 1. */
  score: number;
  subgoals: number;
  steps: number;
  invalidSteps: number;
  loopingSteps: number;
  tokens: number;
}

export type RunEpisode = Rollout & EpisodeOrigin;

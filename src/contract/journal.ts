import { z } from 'zod';
import { rolloutSchema } from './episode.ts';
import { agentStageSchema, ROLES, stageSchema } from './experiment.ts';

export const progressSchema = z.object({
  /** `setup` covers downloads, loading and demonstrations. An agent's evaluation belongs to the stage that made it. */
  stage: z.enum(['setup', ...stageSchema.options, 'prompted']),
  /** What is being counted, as in "Training" or "Evaluating on ood". */
  activity: z.string(),
  done: z.number(),
  total: z.number(),
});
export type Progress = z.infer<typeof progressSchema>;

export const METRICS = {
  loss: 'Loss',
  gradientNorm: 'Gradient norm',
  learningRate: 'Learning rate',
  tokensPerSecond: 'Tokens a second',
  memory: 'Memory (GB)',
  qLoss: 'Critic: Q loss',
  vLoss: 'Critic: V loss',
  criticAuc: 'Critic: held-out AUC',
  advantage: 'Mean advantage',
  invalidWeightRatio: 'Weight of invalid over valid actions',
  anchoredShare: 'Actions with a policy-anchored term',
  plannerQLoss: "Planner's critic: Q loss",
  plannerAdvantage: "Planner's mean advantage",
  clippedShare: 'Tokens past the clipped ratio',
  kl: 'KL from the reference policy',
  rolloutPerformance: 'Performance on training tasks',
  validationPerformance: 'Performance on validation tasks',
  validationEpisodes: 'Validation tasks',
  invalidRate: 'Invalid-action rate',
  loopRate: 'Loop rate',
  environmentSteps: 'Environment steps of a round',
} as const;
export type MetricName = keyof typeof METRICS;
export type MetricValues = Partial<Record<MetricName, number>>;

/** `step` counts the updates done in the stage. Several rows may share a step. */
export const metricRowSchema = z.object({
  stage: stageSchema,
  step: z.int(),
  values: z.record(z.string(), z.number()),
});
export type MetricRow = z.infer<typeof metricRowSchema>;

/** `split` is a split's name, or the name of a task file. `step` is set for rollouts made while a stage trains. */
export const recordedRolloutSchema = rolloutSchema.extend({
  stage: agentStageSchema,
  split: z.string(),
  step: z.int().optional(),
});
export type RecordedRollout = z.infer<typeof recordedRolloutSchema>;

const scoreSchema = z.object({
  taskId: z.string(),
  /** From 0 to 1. */
  score: z.number(),
  /** The length of the expert's solution, which sets the task's difficulty. */
  expertSteps: z.int().optional(),
  /** The role that a failure is put down to, where the benchmark can tell. */
  blame: z.enum(ROLES).optional(),
  /** The agent's steps, and how many of them were refused or looped. */
  steps: z.int().optional(),
  invalidSteps: z.int().optional(),
  loopingSteps: z.int().optional(),
  /** For a task from a file, whether training could meet its goal. */
  seen: z.boolean().optional(),
});
export type Score = z.infer<typeof scoreSchema>;

/** One agent's strict pass@1 evaluation on one set of tasks. */
export const evaluationSchema = z.object({
  stage: agentStageSchema,
  split: z.string(),
  checkpoint: z.enum(['last', 'best']),
  benchmarkVersion: z.string(),
  /** Of each task that was played to its end. */
  scores: z.array(scoreSchema),
  /** The mean score after 1, 2, … steps. */
  progress: z.array(z.number()),
  /** Tasks on which the environment kept breaking. They have no score. */
  faults: z.array(z.object({ taskId: z.string(), message: z.string() })),
  /** Means over episodes. */
  tokens: z.number(),
  computedTokens: z.number(),
  /** Shares of all steps, from 0 to 1. */
  invalidRate: z.number(),
  loopRate: z.number(),
  truncatedCalls: z.number(),
});
export type Evaluation = z.infer<typeof evaluationSchema>;

/** How much of each log there is. */
export type LogMark = Record<string, number>;

/** What a finished piece of work leaves, so that another run with the same inputs need not repeat it. */
export interface SharedWork {
  title: string;
  /** The logs from here on belong to it. */
  since: LogMark;
  adapters: string[];
  state: Uint8Array;
}

/** Where a method writes as it runs. The run folder implements it. */
export interface Journal {
  /** May be called often. */
  progress(progress: Progress): void;
  metric(row: MetricRow): void;
  rollout(rollout: RecordedRollout): void;
  /** Replaces an earlier evaluation of the same stage, split and checkpoint. */
  evaluation(evaluation: Evaluation): void;
  stopRequested(): boolean;
  /** Atomically stores the method's state, together with how much of each log belongs to it. */
  saveCheckpoint(state: Uint8Array): void;
  /** The last state saved, if any. Rewinds the logs to that moment, or to empty, unless `check` throws. */
  restoreCheckpoint(check?: (state: Uint8Array) => unknown): Uint8Array | undefined;
  /** The path of a PEFT folder, such as `planner` or `executor-offline-best`. */
  adapterFolder(name: string): string;
  mark(): LogMark;
  /** `key` is the hash of the work's inputs. */
  share(key: string, work: SharedWork): void;
  /** Copies in the logs and adapters of work that was shared, if there is any to be had, and gives its state. */
  adopt(key: string): Uint8Array | undefined;
}

/** Thrown, once a checkpoint is saved, when the journal asks for a stop. */
export class Stopped extends Error {
  override name = 'Stopped';
}

import { z } from 'zod';
import { splitSchema } from '../benchmark.ts';
import { agentStageSchema, stageSchema, type Stage } from '../experiment.ts';
import type { MetricName } from '../journal.ts';
import type { EpisodeSummary, QueuedJob, Result, Run, RunEpisode, RunSummary } from '../run.ts';
import { filePath, nothing, position, word, type Arguments } from './arguments.ts';

const episodeFilterSchema = z.strictObject({
  stage: agentStageSchema.optional(),
  split: z.string().optional(),
  /** Only so many of the newest. */
  last: z.int().positive().optional(),
});

/** What is left out is as in the run: its last agent, on its own splits. */
const evaluationChoiceSchema = z.strictObject({
  stage: agentStageSchema.optional(),
  checkpoint: z.enum(['last', 'best']).optional(),
  split: splitSchema.optional(),
  /** A file of `{id, task}` lines, in place of a split. */
  tasks: filePath.optional(),
  limit: z.int().positive().optional(),
});
export type EvaluationChoice = z.infer<typeof evaluationChoiceSchema>;

const curveViewSchema = z.strictObject({
  /** By default the latest that has curves. */
  stage: stageSchema.optional(),
  updates: z.tuple([z.number(), z.number()]).optional(),
});
export type CurveView = z.infer<typeof curveViewSchema>;

/** `x` counts updates, and ascends. */
export interface Curve {
  x: number[];
  y: number[];
}

export interface RunCurves {
  stages: Stage[];
  /** The one that `curves` are of. */
  stage: Stage | null;
  curves: Partial<Record<MetricName, Curve>>;
  /** Updates in a bucket, of which the curves hold the least and the greatest value. 1 means every point. */
  bucket: number;
  validation: Record<'offline' | 'online', Curve>;
}

export const tagsSchema = z.array(z.string().trim().min(1).max(40)).max(20);

/** An id may be a unique prefix. */
export interface RunsApi {
  /** Newest first. */
  listRuns(): Promise<RunSummary[]>;
  /** Of those of the runs that still exist. */
  summaries(ids: string[]): Promise<RunSummary[]>;
  getRun(id: string): Promise<Run>;
  /** Asks the run to stop at a checkpoint, and does not wait for that. */
  stopRun(id: string): Promise<Run>;
  resumeRun(id: string): Promise<Run>;
  /** Queues an evaluation of a finished run, and names the rows that it will give. */
  evaluateRun(id: string, choice: EvaluationChoice): Promise<Pick<Result, 'stage' | 'checkpoint' | 'split'>[]>;
  tagRun(id: string, tags: string[]): Promise<void>;
  /** Those at work, then those that wait. */
  queue(): Promise<QueuedJob[]>;
  /** `place` counts the waiting runs from 0. */
  moveInQueue(id: string, place: number): Promise<void>;
  curves(id: string, view: CurveView): Promise<RunCurves>;
  /** Oldest first. */
  listEpisodes(id: string, filter: z.infer<typeof episodeFilterSchema>): Promise<EpisodeSummary[]>;
  getEpisode(id: string, episodeId: number): Promise<RunEpisode>;
  /** The executor's critic's Q − V for each step. It loads the model. */
  advantages(id: string, episodeId: number): Promise<number[]>;
  /** The end of the run's log. */
  log(id: string): Promise<string>;
}

export const runsArguments: Arguments<RunsApi> = {
  listRuns: nothing,
  summaries: z.tuple([z.array(word)]),
  getRun: z.tuple([word]),
  stopRun: z.tuple([word]),
  resumeRun: z.tuple([word]),
  evaluateRun: z.tuple([word, evaluationChoiceSchema]),
  tagRun: z.tuple([word, tagsSchema]),
  queue: nothing,
  moveInQueue: z.tuple([word, position]),
  curves: z.tuple([word, curveViewSchema]),
  listEpisodes: z.tuple([word, episodeFilterSchema]),
  getEpisode: z.tuple([word, position]),
  advantages: z.tuple([word, position]),
  log: z.tuple([word]),
};

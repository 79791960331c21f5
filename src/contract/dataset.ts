import { z } from 'zod';
import { benchmarkSettings, type BenchmarkName } from './experiment.ts';

export const DATASET_VERSION = 1;

export const BENCHMARK_NAMES: BenchmarkName[] = benchmarkSettings.options.map((option) => option.shape.name.value);

/**
 * How episodes were cut into sub-goals. `paper` and `recursive` are TextCraft's two rules, and `benchmark` is the one
 * rule of any other benchmark. `recorded` keeps the cuts that the rows came with, and `whole` makes no cut.
 */
export const ruleSchema = z.enum(['paper', 'recursive', 'benchmark', 'recorded', 'whole']);
export type Rule = z.infer<typeof ruleSchema>;

const spreadSchema = z.object({ least: z.number(), median: z.number(), mean: z.number(), most: z.number() });
export type Spread = z.infer<typeof spreadSchema>;

const overlapSchema = z.discriminatedUnion('checked', [
  z.object({
    checked: z.literal(true),
    by: z.enum(['goal', 'task id']),
    /** For each split or file: its tasks, those of them that the dataset plays too, and the episodes that do. */
    sets: z.array(z.object({ name: z.string(), testTasks: z.int(), sharedTasks: z.int(), episodes: z.int() })),
    /** Episodes whose rows do not say which task they play. */
    unidentified: z.int(),
  }),
  z.object({ checked: z.literal(false), reason: z.string() }),
]);
export type Overlap = z.infer<typeof overlapSchema>;

const datasetSummarySchema = z.object({
  episodes: z.int(),
  /** A planner row is an episode and an executor row is a sub-goal, as in the paper's files. */
  plannerRows: z.int(),
  executorRows: z.int(),
  steps: z.int(),
  failedCommands: z.int(),
  /** Episodes with a full score. */
  solved: z.int(),
  stepsPerEpisode: spreadSchema,
  subgoalsPerEpisode: spreadSchema,
  stepsPerSubgoal: spreadSchema,
  overlap: overlapSchema,
  /** Everything that was left out or assumed, with the number of times. */
  notes: z.record(z.string(), z.int()),
});
export type DatasetSummary = z.infer<typeof datasetSummarySchema>;

export const datasetManifestSchema = datasetSummarySchema.extend({
  version: z.literal(DATASET_VERSION),
  benchmark: z.enum(BENCHMARK_NAMES),
  rule: ruleSchema,
  /** The path or Hugging Face id that was imported, or the expert's settings. */
  source: z.string(),
  createdAt: z.iso.datetime(),
});
export type DatasetManifest = z.infer<typeof datasetManifestSchema>;

/** A dataset's name is that of its folder. */
export interface Dataset extends DatasetManifest {
  name: string;
}

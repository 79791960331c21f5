import { z } from 'zod';
import { BENCHMARK_NAMES, ruleSchema, type Dataset } from '../dataset.ts';
import type { Episode } from '../episode.ts';
import type { Role } from '../experiment.ts';
import type { Settings } from '../settings.ts';
import { changesSchema, filePath, nothing, position, word, type Arguments } from './arguments.ts';

const storingSchema = z.strictObject({
  /** By default after its source. */
  name: word.optional(),
  replace: z.boolean().optional(),
  /** A file of `{id, task}` lines to check overlap with, in place of the benchmark's test splits. */
  testTasks: filePath.optional(),
});
export type Storing = z.infer<typeof storingSchema>;

const importSchema = storingSchema.extend({
  /** A file, a folder or a Hugging Face id. */
  source: filePath,
  benchmark: z.enum(BENCHMARK_NAMES).optional(),
  rule: ruleSchema.optional(),
  skipBadRows: z.boolean().optional(),
});
export type ImportRequest = z.infer<typeof importSchema>;

export const DATASET_TRAITS = ['solved', 'unsolved', 'refused'] as const;
const filterSchema = z.strictObject({ text: z.string().max(200).optional(), trait: z.enum(DATASET_TRAITS).optional() });
export type DatasetFilter = z.infer<typeof filterSchema>;

export interface DatasetRow {
  /** The episode's place in the dataset. */
  index: number;
  taskId: string;
  /** The last line of the task, which states the goal. */
  goal: string;
  score: number;
  subgoals: number;
  steps: number;
}

/** Episodes in equal bins, of which the first starts at 0. */
export interface Histogram {
  width: number;
  counts: number[];
}

/** A row as the trainer gets it: the episode for the planner, or one sub-goal for the executor. */
export interface TokenRow {
  role: Role;
  subgoal?: string;
  /** One for each sub-goal or step. */
  rewards: number[];
  /** Several where old turns are dropped, so that a context does not extend the one before it. */
  sequences: { id: number; text: string; loss: boolean }[][];
}

export interface DatasetsApi {
  /** `faults` say why the others cannot be read. */
  listDatasets(): Promise<{ datasets: Dataset[]; faults: string[] }>;
  importDataset(request: ImportRequest): Promise<Dataset>;
  /** Stores the demonstrations of an experiment with these settings. */
  generateDataset(changes: Settings, storing: Storing): Promise<Dataset>;
  getDataset(name: string): Promise<Dataset & { histograms: Record<'steps' | 'subgoals' | 'score', Histogram> }>;
  datasetRows(
    name: string,
    filter: DatasetFilter,
    start: number,
    count: number,
  ): Promise<{ total: number; rows: DatasetRow[] }>;
  datasetEpisode(name: string, index: number): Promise<Episode>;
  /** With the model's tokenizer, and every other setting at its default. */
  datasetTokens(name: string, index: number, model: string): Promise<TokenRow[]>;
}

export const datasetsArguments: Arguments<DatasetsApi> = {
  listDatasets: nothing,
  importDataset: z.tuple([importSchema]),
  generateDataset: z.tuple([changesSchema, storingSchema]),
  getDataset: z.tuple([word]),
  datasetRows: z.tuple([word, filterSchema, position, position.max(1000)]),
  datasetEpisode: z.tuple([word, position]),
  datasetTokens: z.tuple([word, position, filePath]),
};

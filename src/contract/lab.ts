import { z } from 'zod';
import { agentStageSchema, type Experiment } from './experiment.ts';
import type { MetricRow } from './journal.ts';
import type { EpisodeSummary, Run, RunEpisode, RunSummary } from './run.ts';

export interface Preset {
  id: string;
  experiment: Experiment;
}

const startRequestSchema = z.strictObject({
  preset: z.string().max(200),
  /** Settings by dotted path, as in `{ 'lora.rank': 8 }`. */
  overrides: z.record(z.string().max(200), z.json()).optional(),
});
export type StartRequest = z.infer<typeof startRequestSchema>;

const episodeFilterSchema = z.strictObject({ stage: agentStageSchema.optional(), split: z.string().optional() });
export type EpisodeFilter = z.infer<typeof episodeFilterSchema>;

export interface MetricPage {
  rows: MetricRow[];
  /** Pass this to the next call to get only newer rows. */
  cursor: string;
  /** `rows` starts from the run's beginning, as after a resume: drop the rows held so far. */
  reset: boolean;
}

/** What every host offers. An id may be a unique prefix. Bad input rejects with an `InputError`. */
export interface LabApi {
  presets(): Promise<Preset[]>;
  /** Newest first. */
  listRuns(): Promise<RunSummary[]>;
  /** Checks the settings and the model, and resolves as soon as the run is queued. */
  startRun(request: StartRequest): Promise<Run>;
  getRun(id: string): Promise<Run>;
  /** Asks the run to stop at a checkpoint, and does not wait for that. */
  stopRun(id: string): Promise<Run>;
  resumeRun(id: string): Promise<Run>;
  /** A null cursor reads from the beginning. */
  metrics(id: string, cursor: string | null): Promise<MetricPage>;
  /** Oldest first. */
  listEpisodes(id: string, filter: EpisodeFilter): Promise<EpisodeSummary[]>;
  getEpisode(id: string, episodeId: number): Promise<RunEpisode>;
  /** The end of the run's log. */
  log(id: string): Promise<string>;
}

const runId = z.string().min(1).max(200);

/** A host parses a call's argument list with its method's schema before it reaches the Lab. */
export const labArguments: { [Method in keyof LabApi]: z.ZodType<Parameters<LabApi[Method]>> } = {
  presets: z.tuple([]),
  listRuns: z.tuple([]),
  startRun: z.tuple([startRequestSchema]),
  getRun: z.tuple([runId]),
  stopRun: z.tuple([runId]),
  resumeRun: z.tuple([runId]),
  metrics: z.tuple([runId, z.string().max(100).nullable()]),
  listEpisodes: z.tuple([runId, episodeFilterSchema]),
  getEpisode: z.tuple([runId, z.int().min(0)]),
  log: z.tuple([runId]),
};

/** A run appeared, went, or has something new to read, whoever started it. At most about two a second for a run. */
export interface LabChange {
  runId: string;
}

/** What a host calls on its renderer. */
export interface LabEvents {
  changed(change: LabChange): void;
}

export interface Lab extends LabApi {
  /** Returns the function that unsubscribes. */
  onChange(listener: LabEvents['changed']): () => void;
  /** Runs go on. */
  close(): Promise<void>;
}

import { z } from 'zod';
import type { Experiment } from './experiment.ts';
import type { Evaluation, MetricRow, RecordedRollout } from './journal.ts';
import type { Provenance } from './run.ts';

/** A saved report holds no numbers, so it is as fresh as the runs whenever it is read. */
export const reportSchema = z.object({
  name: z.string().trim().min(1).max(200),
  /** Grids by name or id, runs by id, and experiment names, each of which stands for all its finished runs. */
  sources: z.array(z.string().min(1)).min(1),
  /** Whether the paper's numbers stand beside ours. */
  paper: z.boolean(),
  width: z.enum(['single', 'double']),
});
export type ReportSettings = z.infer<typeof reportSchema>;

/** `detail` is set small, under or after the text. */
export interface TableCell {
  text: string;
  detail?: string;
  best?: boolean;
}

export interface ShownTable {
  /** Names its files. */
  id: string;
  title: string;
  notes: string[];
  header: string[];
  /** How many leading columns hold words, and so are flush left. */
  labels: number;
  sections: { title: string; rows: (string | TableCell)[][] }[];
}

/** What reports read of a finished run. */
export interface RunRecord {
  id: string;
  variant: string;
  createdAt: string;
  experiment: Experiment;
  evaluations: Evaluation[];
  // These are read only by what needs them.
  metrics(): MetricRow[];
  /** The metrics of validation and of online rollouts. */
  curve(): MetricRow[];
  rollout(wanted: Pick<RecordedRollout, 'taskId' | 'stage' | 'split'>): RecordedRollout | undefined;
  provenance(): Provenance | undefined;
}

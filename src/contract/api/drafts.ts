import { z } from 'zod';
import type { Experiment } from '../experiment.ts';
import type { GridAxes } from '../grid.ts';
import type { Settings } from '../settings.ts';
import { changesSchema, filePath, nothing, word, type Arguments } from './arguments.ts';

export interface Preset {
  id: string;
  description: string;
  /** Absent for a grid. */
  experiment?: Experiment;
}

/** An experiment or a grid as a form holds it. */
export interface Draft {
  preset?: string;
  changes: Settings;
  grid?: GridAxes;
  /** Whether a single run takes over the stages that others have done. */
  reuse?: boolean;
}

const draftSchema: z.ZodType<Draft> = z.strictObject({
  preset: word.optional(),
  changes: changesSchema,
  // Checked with the cells, where a fault gets the message that it would in a file.
  grid: (changesSchema as z.ZodType as z.ZodType<GridAxes>).optional(),
  reuse: z.boolean().optional(),
});

const originSchema = z.strictObject({ kind: z.enum(['preset', 'run', 'grid', 'file']), name: filePath });
export type DraftOrigin = z.infer<typeof originSchema>;

export interface Preview {
  /** For a grid, its first cell. */
  experiment: Experiment;
  cells: number;
  fileName: string;
  file: string;
  command: string;
}

export interface Estimate {
  /** Cells with no finished run. The other figures are of these. */
  runs: number;
  /** Null where an endpoint sets the pace. */
  seconds: number | null;
  /** Earlier runs that the time is scaled from. With none, it is that of a typical processor. */
  measuredRuns: number;
  memoryBytes: number;
  /** 0 where no GPU has memory of its own. */
  deviceMemoryBytes: number;
  /** The devices, each with its precision. */
  places: string[];
  downloadBytes: number;
}

export interface DraftsApi {
  presets(): Promise<Preset[]>;
  readDraft(origin: DraftOrigin): Promise<Draft>;
  preview(draft: Draft): Promise<Preview>;
  /** Checks the models, which may take the network, and the devices. It rejects what `start` would. */
  estimate(draft: Draft): Promise<Estimate>;
  /** Resolves as soon as the run, or each missing cell, is queued. */
  start(draft: Draft): Promise<{ kind: 'run' | 'grid'; id: string }>;
}

export const draftsArguments: Arguments<DraftsApi> = {
  presets: nothing,
  readDraft: z.tuple([originSchema]),
  preview: z.tuple([draftSchema]),
  estimate: z.tuple([draftSchema]),
  start: z.tuple([draftSchema]),
};

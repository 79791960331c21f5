import { z } from 'zod';
import type { Experiment } from './experiment.ts';
import { METHOD_NAMES, type MethodName } from './methods.ts';
import type { Interval, RunState } from './run.ts';

/** Far above a paper's whole study, which has a few hundred. */
export const MAX_CELLS = 10_000;

const byPath = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> =>
  z.record(z.string().max(200), value);

const variantSchema = z.strictObject({
  name: z.string().trim().min(1).max(80).optional(),
  method: z.enum(METHOD_NAMES).optional(),
  set: byPath(z.json()).default({}),
});

/** The `grid` section of an experiment file. Its cells are every combination, and an axis left out does not vary. */
export const gridAxesSchema = z.strictObject({
  /** A method's name, or a name of one's own with its settings. */
  variants: z
    .array(z.preprocess((given) => (typeof given === 'string' ? { method: given } : given), variantSchema))
    .min(1)
    .optional(),
  models: z.array(z.string()).min(1).optional(),
  /** Presets or experiment files, each of which sets a benchmark up. The grid file's own settings go on top. */
  benchmarks: z.array(z.string()).min(1).optional(),
  seeds: z.array(z.int().min(0)).min(1).optional(),
  /** Any other setting, with its values. */
  settings: byPath(z.array(z.json()).min(1)).default({}),
});

export type GridAxes = z.infer<typeof gridAxesSchema>;

export interface Cell {
  /** Names the cell's row in tables. */
  variant: string;
  experiment: Experiment;
}

export interface GridPlan {
  name: string;
  cells: Cell[];
}

/** A variant's final agent on one split, over the seeds that have finished. */
export interface GridResult {
  variant: string;
  model: string;
  benchmark: string;
  stage: string;
  split: string;
  runs: string[];
  seeds: number;
  episodes: number;
  performance: number;
  interval: Interval;
}

export interface Grid {
  id: string;
  name: string;
  createdAt: string;
  /** `stopped` also covers a grid with cells that were never started. */
  state: 'running' | 'stopped' | 'finished' | 'failed';
  cells: {
    variant: string;
    method: MethodName;
    model: string;
    benchmark: string;
    seed: number;
    run: string | null;
    state: RunState | 'missing';
  }[];
  results: GridResult[];
}

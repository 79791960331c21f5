import type { BenchmarkName } from '../contract/experiment.ts';
import type { Segment, Step } from '../contract/episode.ts';

/** One episode as a file gives it, before any benchmark's conventions are applied. */
export interface Recording {
  id?: string;
  /** Known where the format belongs to one benchmark. */
  benchmark?: BenchmarkName;
  /** The text that sets the task. It holds the first observation too, unless `observation` is given. */
  opening: string;
  observation?: string;
  steps: Step[];
  /** The same steps in the sub-goals that they came with. */
  segments?: Segment[];
  /** The final score, where one was recorded. */
  score?: number;
  /** One entry for each thing that was left out or assumed. */
  notes: string[];
}

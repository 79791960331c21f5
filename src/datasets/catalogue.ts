// A few numbers for each episode of a dataset, so that it can be listed, filtered and opened anywhere without a scan.
import type { Episode } from '../contract/episode.ts';

/** `end` is the byte after the episode's line. */
const COLUMNS = ['end', 'score', 'subgoals', 'steps', 'refused'] as const;
export type Column = (typeof COLUMNS)[number];

/** The name carries the format's version. A dataset that lacks the file is scanned. */
export const CATALOGUE_FILE = 'catalogue-1.bin';

export class CatalogueWriter {
  private readonly numbers: number[] = [];
  private end = 0;

  add({ score, segments }: Episode, lineBytes: number): void {
    const steps = segments.flatMap((segment) => segment.steps);
    this.end += lineBytes;
    this.numbers.push(this.end, score, segments.length, steps.length, steps.filter(({ valid }) => !valid).length);
  }

  bytes(): Uint8Array {
    return new Uint8Array(Float64Array.from(this.numbers).buffer);
  }
}

export class Catalogue {
  readonly size: number;
  private readonly numbers: Float64Array;

  constructor(bytes: Uint8Array) {
    this.size = Math.floor(bytes.length / 8 / COLUMNS.length);
    // A copy, which is aligned.
    this.numbers = new Float64Array(new Uint8Array(bytes).buffer, 0, this.size * COLUMNS.length);
  }

  at(index: number, column: Column): number {
    return index < 0 ? 0 : this.numbers[index * COLUMNS.length + COLUMNS.indexOf(column)];
  }

  column(column: Column): number[] {
    return Array.from({ length: this.size }, (_, index) => this.at(index, column));
  }
}

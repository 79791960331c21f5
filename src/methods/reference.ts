import type { Decoder, Reading } from '../engine/decoding/decoder.ts';
import type { Adapter } from '../engine/lora.ts';
import type { Turn } from '../engine/trainer.ts';

/** The frozen policy of a KL term. It reads a row only once, however often the row is replayed. */
export class Reference {
  private readonly readings = new WeakMap<object, Reading[]>();

  constructor(
    private readonly decoder: Decoder,
    private readonly adapter: Adapter,
  ) {}

  /** The readings of the rows' turns, in order. Each row is read alone, so a resumed run gets the same numbers. */
  async read<Row extends object>(rows: readonly Row[], turnsOf: (row: Row) => readonly Turn[]): Promise<Reading[]> {
    for (const row of rows) {
      if (!this.readings.has(row)) this.readings.set(row, await this.decoder.readAfresh(this.adapter, turnsOf(row)));
    }
    return rows.flatMap((row) => this.readings.get(row) ?? []);
  }
}

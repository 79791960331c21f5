import { foldHeads } from '../attention.ts';
import type { BackboneConfig } from '../config.ts';
import { concat, rows } from '../graph/ops.ts';
import { compileResident, uploadFloats, type Program, type Resident } from '../graph/program.ts';
import { input, type Input, type Tensor } from '../graph/tensor.ts';
import { stacked } from '../matrix.ts';
import type { Entry } from './prefix-cache.ts';
import { slotCount, type KeyValues, type Seating, type Tenant } from './slots.ts';

/**
 * Keys and values for a GPU: a row for each token, which the graph gathers into slots, so that neither padding nor a
 * shared prefix crosses the bus twice. The rows are sent with each pass, or stay on the device for up to `keptBytes`.
 */
export class Pool implements KeyValues {
  private readonly places = new Map<Entry, number>();
  private readonly pools: Input[];
  private readonly append: Program<string, Resident>;
  private resident: Record<string, Resident> = {};
  private readonly width: number;
  /** Stands in every empty place. */
  private readonly blank: Entry;

  constructor(
    private readonly config: BackboneConfig,
    private readonly slotBytes: number,
    private readonly keptBytes = 0,
  ) {
    this.width = config.keyValueHeads * config.headSize;
    this.blank = new Float32Array(2 * config.layers * this.width);
    this.pools = Array.from({ length: 2 * config.layers }, (_, plane) => input(`pool.${plane}`, ['pool', this.width]));
    const longer = (pool: Input): Tensor => concat([pool, input(`new.${pool.name}`, ['new', this.width])], 'all', 0);
    this.append = compileResident(() => Object.fromEntries(this.pools.map((pool, plane) => [plane, longer(pool)])));
  }

  planes(): Tensor[] {
    const places = input('pool.places', ['slots', 'capacity'], 'int32');
    return this.pools.map((pool) => foldHeads(rows(pool, places), 'capacity', this.config));
  }

  countFor(length: number): number {
    return slotCount(this.slotBytes, this.blank.length * (length + 1));
  }

  async load<Item extends Tenant>(tenants: readonly Item[]): Promise<Seating<Item>> {
    const needed = [...new Set([this.blank, ...tenants.flatMap(({ past }) => past)])];
    const missing = (): Entry[] => needed.filter((entry) => !this.places.has(entry));
    if ((this.places.size + missing().length) * this.blank.byteLength > this.keptBytes) this.release();
    const arrivals = missing();
    for (const entry of arrivals) this.places.set(entry, this.places.size);

    const planes = this.pools.map(({ name }, plane): [string, Float32Array] => [
      name,
      stacked(arrivals.map((entry) => entry.subarray(plane * this.width, (plane + 1) * this.width))),
    ]);
    if (this.keptBytes > 0 && arrivals.length > 0) await this.keep(planes, arrivals.length);

    const capacity = Math.max(1, ...tenants.map(({ past }) => past.length));
    const places = new Int32Array(tenants.length * capacity);
    tenants.forEach(({ past }, slot) => {
      for (const [position, entry] of past.entries()) places[slot * capacity + position] = this.places.get(entry)!;
    });
    const feeds = { ...Object.fromEntries(planes), ...this.resident, 'pool.places': places };
    return { seated: [...tenants], feeds, sizes: { capacity, pool: this.places.size } };
  }

  release(): void {
    for (const plane of Object.values(this.resident)) plane.dispose();
    this.resident = {};
    this.places.clear();
  }

  private async keep(planes: readonly [string, Float32Array][], count: number): Promise<void> {
    const earlier = Object.values(this.resident);
    if (earlier.length === 0) {
      for (const [name, values] of planes) this.resident[name] = await uploadFloats(values, [count, this.width]);
      return;
    }
    const added = Object.fromEntries(planes.map(([name, values]) => [`new.${name}`, values]));
    const longer = await this.append({ ...this.resident, ...added }, { new: count });
    for (const plane of earlier) plane.dispose();
    this.resident = Object.fromEntries(planes.map(([name], plane) => [name, longer[plane]]));
  }
}

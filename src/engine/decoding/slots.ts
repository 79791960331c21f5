import type { BackboneConfig } from '../config.ts';
import type { Feeds } from '../graph/program.ts';
import { input, type Tensor } from '../graph/tensor.ts';
import type { Entry } from './prefix-cache.ts';

const MAX_SLOTS = 64;
/** Room to grow in, so that the slots are laid out again only now and then. */
const HEADROOM = 32;

/** A sequence as attention needs it. */
export interface Tenant {
  /** Stands for the sequence from one pass to the next, so that it keeps its slot. */
  owner: object;
  past: readonly Entry[];
}

export interface Seating<Item> {
  /** The tenants in the order of their slots. */
  seated: Item[];
  feeds: Feeds;
  /** `capacity` is the tokens that a slot has room for. */
  sizes: { capacity: number } & Record<string, number>;
}

/** Brings the cached keys and values of a pass's sequences to the graph. */
export interface KeyValues {
  /** Each layer's keys and values: [slots, keyValueHeads, capacity, headSize]. */
  planes(): Tensor[];
  /** How many sequences a pass may have, if the longest has a past of `length`. */
  countFor(length: number): number;
  load<Item extends Tenant>(tenants: readonly Item[]): Seating<Item> | Promise<Seating<Item>>;
  release(): void;
}

/** How many slots of `slotSize` numbers fit in `bytes`. */
export function slotCount(bytes: number, slotSize: number): number {
  return Math.max(1, Math.min(MAX_SLOTS, Math.floor(bytes / (4 * slotSize))));
}

/** For the CPU, which reads inputs in place: the sequences lie side by side, and only what changed is copied in. */
export class Slots implements KeyValues {
  private capacity = 0;
  /** [layers · 2, slots, keyValueHeads, capacity, headSize] */
  private memory = new Float32Array(0);
  private held: { owner?: object; entries: Entry[] }[] = [];
  private readonly tokenSize: number;

  constructor(
    private readonly config: BackboneConfig,
    private readonly bytes: number,
  ) {
    this.tokenSize = config.layers * 2 * config.keyValueHeads * config.headSize;
  }

  planes(): Tensor[] {
    const { layers, keyValueHeads, headSize } = this.config;
    const shape = ['slots', keyValueHeads, 'capacity', headSize];
    return Array.from({ length: 2 * layers }, (_, plane) => input(`cache.${plane}`, shape));
  }

  countFor(length: number): number {
    return slotCount(this.bytes, this.tokenSize * this.capacityFor(length));
  }

  load<Item extends Tenant>(tenants: readonly Item[]): Seating<Item> {
    this.layOut(tenants);
    // One that moved down when a pass was smaller is still named by its old slot too, and may have only one.
    const unseated = new Map(tenants.map((tenant) => [tenant.owner as object | undefined, tenant]));
    const staying = tenants.map((_, slot) => {
      const tenant = unseated.get(this.held[slot].owner);
      unseated.delete(tenant?.owner);
      return tenant;
    });
    const moving = [...unseated.values()];
    const seated = staying.map((tenant) => tenant ?? (moving.shift() as Item));
    for (const [slot, tenant] of seated.entries()) this.copy(tenant, slot);

    const { planeStride, slotStride } = this.strides();
    const planes = Array.from({ length: 2 * this.config.layers }, (_, plane) => {
      const start = plane * planeStride;
      return [`cache.${plane}`, this.memory.subarray(start, start + seated.length * slotStride)] as const;
    });
    return { seated, feeds: Object.fromEntries(planes), sizes: { capacity: this.capacity } };
  }

  release(): void {
    this.memory = new Float32Array(0);
    this.held = [];
    this.capacity = 0;
  }

  /** Attention pays for a slot's whole capacity, so the present one is kept only while it is near `length`. */
  private capacityFor(length: number): number {
    const fits = length < this.capacity && this.capacity <= 1.15 * length + 2 * HEADROOM;
    return fits ? this.capacity : length + HEADROOM;
  }

  private layOut(tenants: readonly Tenant[]): void {
    const longest = Math.max(...tenants.map(({ past }) => past.length));
    const capacity = this.capacityFor(longest);
    if (capacity === this.capacity && tenants.length <= this.held.length) return;
    const count = Math.max(tenants.length, Math.min(2 * tenants.length, this.countFor(longest)));
    this.held = Array.from({ length: count }, () => ({ entries: [] }));
    this.capacity = capacity;
    const size = this.held.length * capacity * this.tokenSize;
    if (size > this.memory.length)
      this.memory = new Float32Array(Math.max(size, Math.min(2 * size, Math.floor(this.bytes / 4))));
  }

  private strides(): Record<'headStride' | 'slotStride' | 'planeStride', number> {
    const headStride = this.capacity * this.config.headSize;
    const slotStride = this.config.keyValueHeads * headStride;
    return { headStride, slotStride, planeStride: this.held.length * slotStride };
  }

  private copy({ owner, past }: Tenant, slot: number): void {
    const { layers, keyValueHeads, headSize } = this.config;
    const { headStride, slotStride, planeStride } = this.strides();
    const { memory } = this;
    const { entries } = Object.assign(this.held[slot], { owner });
    for (const [position, entry] of past.entries()) {
      if (entries[position] === entry) continue;
      entries[position] = entry;
      for (let plane = 0, from = 0; plane < 2 * layers; plane++) {
        for (let head = 0; head < keyValueHeads; head++) {
          const to = plane * planeStride + slot * slotStride + head * headStride + position * headSize;
          for (let index = 0; index < headSize; index++) memory[to + index] = entry[from++];
        }
      }
    }
  }
}

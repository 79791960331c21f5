import { entrySizeOf } from '../../contract/compute.ts';
import { NOWHERE } from '../attention.ts';
import type { Backbone } from '../backbone.ts';
import { uploadFloats, type Feeds, type Program, type Resident } from '../graph/program.ts';
import { input } from '../graph/tensor.ts';
import type { Adapter } from '../lora.ts';
import { stacked, unstacked } from '../matrix.ts';
import { Pool } from './pool.ts';
import type { Entry } from './prefix-cache.ts';
import { Slots, type KeyValues, type Tenant } from './slots.ts';
import { onePass, severalPasses } from './step-graph.ts';

/** Of the cache's size, for the sequences of one pass. */
const SLOT_SHARE = 0.25;

/** New tokens of one sequence, after its `past`. */
export interface Chunk extends Tenant {
  tokens: readonly number[];
}

/** A chunk's tokens and any that were guessed after them, with their entries. */
export interface Computed {
  tokens: number[];
  entries: Entry[];
}

/** Runs one chunk of each of several sequences through the model, against their cached entries. */
export class Stepper {
  readonly entrySize: number;
  readonly cache: KeyValues;
  /** Whether `step` can go on by itself. It does on CUDA, where each call sends the cache over the bus. */
  readonly guesses: boolean;
  private readonly body: Program<'rows'>;
  private readonly head: Program<'logits'>;
  private readonly uploaded = new Map<Adapter, Record<string, Resident>>();

  constructor(private readonly backbone: Backbone) {
    const { network, config, plan } = backbone;
    const { provider } = plan.device;
    const slotBytes = SLOT_SHARE * plan.cacheBytes;
    this.entrySize = entrySizeOf(config);
    this.guesses = provider === 'cuda';
    this.cache =
      provider === 'cpu'
        ? new Slots(config, slotBytes)
        : new Pool(config, slotBytes, provider === 'webgpu' ? plan.cacheBytes : 0);
    const graph = this.guesses ? severalPasses : onePass;
    this.body = backbone.compile(() => ({ rows: graph(network, this.cache.planes()) }));
    this.head = backbone.compile(() => ({ logits: network.allLogits(input('features', ['rows', config.width])) }));
  }

  /** No chunk is empty. Each is followed by `guessed` of its likeliest tokens, where the stepper `guesses`. */
  async step(adapter: Adapter, chunks: readonly Chunk[], guessed = 0): Promise<Computed[]> {
    const { seated, feeds, sizes } = await this.cache.load(chunks);
    const longest = Math.max(...chunks.map(({ tokens }) => tokens.length));
    const tokens = seated.flatMap((chunk) => chunk.tokens);
    const positions = seated.flatMap(({ past, tokens }) => tokens.map((_, index) => past.length + index));
    const collect = seated.flatMap((chunk, slot) => chunk.tokens.map((_, index) => slot * longest + index));
    const spread = new Int32Array(seated.length * longest);
    const placed = new Float32Array(spread.length).fill(NOWHERE);
    for (const [token, place] of collect.entries()) [spread[place], placed[place]] = [token, positions[token]];
    const pastPositions = new Float32Array(seated.length * sizes.capacity).fill(NOWHERE);
    seated.forEach(({ past }, slot) => {
      for (let position = 0; position < past.length; position++)
        pastPositions[slot * sizes.capacity + position] = position;
    });

    const result = await this.body(
      {
        ...(await this.adapterFeeds(adapter)),
        ...this.backbone.network.feeds(tokens, positions),
        ...feeds,
        ...(this.guesses && this.loopFeeds(seated, guessed + 1)),
        ...{ spread, collect: Int32Array.from(collect), positions: placed, pastPositions },
      },
      { ...sizes, tokens: tokens.length, slots: seated.length, chunk: longest, turns: guessed + 1, earlier: 0 },
    );
    const rows = unstacked(result.rows, this.entrySize + 1);
    const own = seated.map((chunk) => rows.splice(0, chunk.tokens.length));
    for (const [index, row] of rows.entries()) own[index % seated.length].push(row);
    // Copies, so that one cached entry does not keep a whole step's output alive.
    return chunks
      .map((chunk) => own[seated.indexOf(chunk)])
      .map((rows) => ({
        tokens: rows.map((row) => row[this.entrySize]),
        entries: rows.map((row) => row.slice(0, -1)),
      }));
  }

  /** A view of the token's last hidden state. */
  featuresOf(entry: Entry): Float32Array {
    return entry.subarray(-this.backbone.config.width);
  }

  /** The logits of the token after each last hidden state. */
  async logits(features: readonly Float32Array[]): Promise<Float32Array[]> {
    const { logits } = await this.head({ features: stacked(features) }, { rows: features.length });
    return unstacked(logits, this.backbone.config.vocabulary);
  }

  release(): void {
    this.cache.release();
    this.dropAdapters();
  }

  private loopFeeds(chunks: readonly Chunk[], passes: number): Feeds {
    const ends = chunks.map(({ past, tokens }) => past.length + tokens.length);
    const positions = Array.from({ length: passes }, (_, turn) => ends.map((end) => end + turn)).flat();
    const { cos, sin } = this.backbone.network.feeds([], positions);
    let count = 0;
    return {
      ...{ 'later.cos': cos, 'later.sin': sin, none: new Float32Array(0), passes: BigInt64Array.of(BigInt(passes)) },
      nextPositions: Float32Array.from(ends),
      eachSlot: Int32Array.from(chunks.keys()),
      lasts: Int32Array.from(chunks, ({ tokens }) => (count += tokens.length) - 1),
    };
  }

  /** On WebGPU an agent's two adapters stay on the device. */
  private async adapterFeeds(adapter: Adapter): Promise<Feeds> {
    const { layout, plan } = this.backbone;
    if (plan.device.provider !== 'webgpu') return layout.feeds(adapter);
    const known = this.uploaded.get(adapter);
    if (known) return known;
    if (this.uploaded.size >= 2) this.dropAdapters();
    const feeds: Record<string, Resident> = {};
    for (const { name, shape, values } of layout.views(adapter)) feeds[name] = await uploadFloats(values, shape);
    this.uploaded.set(adapter, feeds);
    return feeds;
  }

  private dropAdapters(): void {
    for (const feeds of this.uploaded.values()) for (const matrix of Object.values(feeds)) matrix.dispose();
    this.uploaded.clear();
  }
}

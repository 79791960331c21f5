import { cachedAttention, groupSize, HIDDEN } from '../attention.ts';
import type { Backbone } from '../backbone.ts';
import { concat } from '../graph/ops.ts';
import type { Feeds, Program } from '../graph/program.ts';
import type { Tensor } from '../graph/tensor.ts';
import type { Adapter } from '../lora.ts';
import type { Entry } from './prefix-cache.ts';

/** Room to grow in, so that the slots are laid out again only now and then. */
export const HEADROOM = 48;

/** New tokens of one sequence, and the entries of all before them. */
export interface Chunk {
  past: readonly Entry[];
  tokens: readonly number[];
}

export interface ChunkResult {
  entries: Entry[];
  /** After each token; empty unless asked for. */
  logits: Float32Array[];
}

/** Runs one chunk of each of several sequences through the model, against their cached entries. */
export class Stepper {
  readonly entrySize: number;
  private readonly program: Program<'entries' | 'logits'>;
  /** The caches as the graph reads them: [layers · 2, slots, keyValueHeads, capacity, headSize]. */
  private memory = new Float32Array(0);
  private capacity = 0;
  /** What each slot of `memory` holds, so that only what changed is copied. */
  private held: Entry[][] = [];

  constructor(private readonly backbone: Backbone) {
    const { network, config } = backbone;
    this.entrySize = config.layers * 2 * config.keyValueHeads * config.headSize;
    this.program = backbone.compile(() => {
      const entries: Tensor[] = [];
      const body = network.body(cachedAttention(config, entries));
      return { entries: concat(entries, this.entrySize), logits: network.logits(network.features(body, 'scored')) };
    });
  }

  /** Chunk i runs in slot i: keeping a sequence in its slot between steps saves copying its cache. */
  async step(adapter: Adapter, chunks: readonly Chunk[], withLogits: boolean): Promise<ChunkResult[]> {
    const { network, layout, config } = this.backbone;
    const cache = this.load(chunks);
    const longest = Math.max(...chunks.map(({ tokens }) => tokens.length));
    const tokens = chunks.flatMap((chunk) => chunk.tokens);
    const positions = chunks.flatMap(({ past, tokens }) => tokens.map((_, index) => past.length + index));
    const collect = Int32Array.from(
      chunks.flatMap(({ tokens }, slot) => tokens.map((_, index) => slot * longest + index)),
    );
    const spread = new Int32Array(chunks.length * longest);
    for (const [token, place] of collect.entries()) spread[place] = token;
    const scored = Int32Array.from(withLogits ? tokens.keys() : []);

    const results = await this.program(
      {
        ...layout.feeds(adapter),
        ...network.feeds(tokens, positions),
        ...cache,
        mask: this.mask(chunks, longest),
        capacity: BigInt64Array.of(BigInt(this.capacity)),
        spread,
        collect,
        scored,
      },
      {
        tokens: tokens.length,
        scored: scored.length,
        slots: chunks.length,
        chunk: longest,
        queries: longest * groupSize(config),
        capacity: this.capacity,
        visible: this.capacity + longest,
      },
    );
    let next = 0;
    return chunks.map((chunk) => {
      const rows = chunk.tokens.map(() => next++);
      const rowsOf = (matrix: Float32Array, size: number): Float32Array[] =>
        rows.map((row) => matrix.subarray(row * size, (row + 1) * size));
      return {
        // Copies, so that one cached entry does not keep a whole step's output alive.
        entries: rowsOf(results.entries, this.entrySize).map((entry) => entry.slice()),
        logits: withLogits ? rowsOf(results.logits, config.vocabulary) : [],
      };
    });
  }

  release(): void {
    this.memory = new Float32Array(0);
    this.held = [];
  }

  private load(chunks: readonly Chunk[]): Feeds {
    const { layers, keyValueHeads, headSize } = this.backbone.config;
    const needed = Math.max(...chunks.map(({ past }) => past.length));
    if (chunks.length > this.held.length || needed > this.capacity || needed < this.capacity - 2 * HEADROOM) {
      this.capacity = needed + HEADROOM;
      this.held = chunks.map(() => []);
      const size = chunks.length * this.capacity * this.entrySize;
      if (size > this.memory.length) this.memory = new Float32Array(Math.ceil(size * 1.25));
    }
    const { memory, held } = this;
    const headStride = this.capacity * headSize;
    const slotStride = keyValueHeads * headStride;
    const planeStride = held.length * slotStride;

    chunks.forEach(({ past }, slot) => {
      past.forEach((entry, position) => {
        if (held[slot][position] === entry) return;
        held[slot][position] = entry;
        for (let plane = 0, from = 0; plane < 2 * layers; plane++) {
          for (let head = 0; head < keyValueHeads; head++) {
            const to = plane * planeStride + slot * slotStride + head * headStride + position * headSize;
            for (let index = 0; index < headSize; index++) memory[to + index] = entry[from++];
          }
        }
      });
    });
    const plane = (index: number): Float32Array =>
      memory.subarray(index * planeStride, index * planeStride + chunks.length * slotStride);
    return Object.fromEntries(Array.from({ length: 2 * layers }, (_, index) => [`cache.${index}`, plane(index)]));
  }

  /** [slots, 1, longest · group, capacity + longest]. Rows of padding see nothing, and nobody reads them. */
  private mask(chunks: readonly Chunk[], longest: number): Float32Array {
    const { config } = this.backbone;
    const [group, visible] = [groupSize(config), this.capacity + longest];
    const mask = new Float32Array(chunks.length * longest * group * visible).fill(HIDDEN);
    chunks.forEach(({ past, tokens }, slot) => {
      for (let query = 0; query < tokens.length * group; query++) {
        const [index, row] = [Math.floor(query / group), (slot * longest * group + query) * visible];
        const oldest = Math.max(0, past.length + index + 1 - config.attentionSpan);
        mask.fill(0, row + oldest, row + past.length);
        mask.fill(0, row + this.capacity + Math.max(0, oldest - past.length), row + this.capacity + index + 1);
      }
    });
    return mask;
  }
}

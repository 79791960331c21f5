import { cachedAttention, groupSize, HIDDEN } from '../attention.ts';
import type { Backbone } from '../backbone.ts';
import { concat } from '../graph/ops.ts';
import type { Program } from '../graph/program.ts';
import { input, type Tensor } from '../graph/tensor.ts';
import type { Adapter } from '../lora.ts';
import { stacked, unstacked } from '../matrix.ts';
import type { Entry } from './prefix-cache.ts';
import { Slots, type Tenant } from './slots.ts';

/** New tokens of one sequence, after its `past`. */
export interface Chunk extends Tenant {
  tokens: readonly number[];
}

/** Runs one chunk of each of several sequences through the model, against their cached entries. */
export class Stepper {
  readonly entrySize: number;
  readonly slots: Slots;
  private readonly body: Program<'entries'>;
  private readonly head: Program<'logits'>;

  constructor(private readonly backbone: Backbone) {
    const { network, config } = backbone;
    this.entrySize = config.layers * 2 * config.keyValueHeads * config.headSize + config.width;
    this.slots = new Slots(config);
    const body = (): Record<'entries', Tensor> => {
      const keysAndValues: Tensor[] = [];
      const features = network.features(cachedAttention(config, keysAndValues));
      return { entries: concat([...keysAndValues, features], this.entrySize) };
    };
    const head = (): Record<'logits', Tensor> => ({
      logits: network.logits(input('features', ['rows', config.width])),
    });
    this.body = backbone.compile(body);
    this.head = backbone.compile(head);
  }

  /** The entries of each chunk's tokens. No chunk is empty. */
  async step(adapter: Adapter, chunks: readonly Chunk[]): Promise<Entry[][]> {
    const { network, layout, config } = this.backbone;
    const { seated, feeds } = this.slots.load(chunks);
    const { capacity } = this.slots;
    const longest = Math.max(...chunks.map(({ tokens }) => tokens.length));
    const tokens = chunks.flatMap((chunk) => chunk.tokens);
    const positions = chunks.flatMap(({ past, tokens }) => tokens.map((_, index) => past.length + index));
    const collect = Int32Array.from(
      chunks.flatMap((chunk) => chunk.tokens.map((_, index) => seated.indexOf(chunk) * longest + index)),
    );
    const spread = new Int32Array(chunks.length * longest);
    for (const [token, place] of collect.entries()) spread[place] = token;

    const { entries } = await this.body(
      {
        ...layout.feeds(adapter),
        ...network.feeds(tokens, positions),
        ...feeds,
        mask: this.mask(seated, longest),
        capacity: BigInt64Array.of(BigInt(capacity)),
        spread,
        collect,
      },
      {
        tokens: tokens.length,
        slots: chunks.length,
        chunk: longest,
        queries: longest * groupSize(config),
        capacity,
        visible: capacity + longest,
      },
    );
    // Copies, so that one cached entry does not keep a whole step's output alive.
    const rows = unstacked(entries, this.entrySize).map((entry) => entry.slice());
    return chunks.map((chunk) => rows.splice(0, chunk.tokens.length));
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

  /** [slots, 1, longest · group, capacity + longest]. Rows of padding see nothing, and nobody reads them. */
  private mask(chunks: readonly Chunk[], longest: number): Float32Array {
    const { config } = this.backbone;
    const { capacity } = this.slots;
    const [group, visible] = [groupSize(config), capacity + longest];
    const mask = new Float32Array(chunks.length * longest * group * visible).fill(HIDDEN);
    chunks.forEach(({ past, tokens }, slot) => {
      for (let query = 0; query < tokens.length * group; query++) {
        const [index, row] = [Math.floor(query / group), (slot * longest * group + query) * visible];
        const oldest = Math.max(0, past.length + index + 1 - config.attentionSpan);
        mask.fill(0, row + oldest, row + past.length);
        mask.fill(0, row + capacity + Math.max(0, oldest - past.length), row + capacity + index + 1);
      }
    });
    return mask;
  }
}

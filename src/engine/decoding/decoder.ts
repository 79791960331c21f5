import { createHash } from 'node:crypto';
import { Random } from '../../contract/random.ts';
import type { Backbone } from '../backbone.ts';
import type { Adapter } from '../lora.ts';
import { compareSequences, sharedLength } from '../packing.ts';
import { draft } from './draft.ts';
import { PrefixCache, type Entry } from './prefix-cache.ts';
import { sample, type Sampling } from './sampling.ts';
import { HEADROOM, Stepper } from './stepper.ts';

const CACHE_BYTES = 2 ** 30;
const COHORT_BYTES = 2 ** 29 * 0.75;
const PREFILL_TOKENS = 256;

export interface Request {
  prompt: readonly number[];
  maxTokens: number;
  sampling: Sampling;
  /** With the prompt and the adapter it fixes the output, whatever else is in the batch. */
  seed: number;
}

export interface Generation {
  /** Ends with the end token, unless `maxTokens` cut it short. */
  tokens: number[];
  /** Tokens of the prompt and the output that were not found in the cache. */
  computed: number;
}

/** A request under way. `entries` covers a prefix of `tokens`. */
interface Sequence {
  request: Request;
  tokens: number[];
  entries: Entry[];
  random: Random;
  computed: number;
}

/** Generates for many prompts at once, reusing every prefix that it has computed. */
export class Decoder {
  private readonly stepper: Stepper;
  private readonly cache: PrefixCache;
  /** The frozen planner gets the very same requests at each evaluation. */
  private readonly answered = new WeakMap<Adapter, Map<string, Generation>>();

  /** `onStep` is called between passes through the model, and may throw to abandon the work. */
  constructor(
    backbone: Backbone,
    private readonly eos: number,
    private readonly onStep?: () => void,
  ) {
    this.stepper = new Stepper(backbone);
    this.cache = new PrefixCache(CACHE_BYTES / (4 * this.stepper.entrySize));
  }

  async generate(adapter: Adapter, requests: readonly Request[]): Promise<Generation[]> {
    const answers = this.answered.get(adapter) ?? new Map<string, Generation>();
    this.answered.set(adapter, answers);
    const keys = requests.map((request) => createHash('sha1').update(JSON.stringify(request)).digest('base64'));
    const open = new Map<string, Sequence>();
    requests.forEach((request, index) => {
      if (answers.has(keys[index])) return;
      const random = new Random(request.seed);
      open.set(keys[index], { request, tokens: [...request.prompt], entries: [], random, computed: 1 });
    });

    await this.prefill(adapter, [...open.values()]);
    for (const cohort of this.cohorts([...open.values()])) await this.decode(adapter, cohort);
    this.cache.trim();

    for (const [key, { request, tokens, computed }] of open) {
      answers.set(key, { tokens: tokens.slice(request.prompt.length), computed });
    }
    return keys.flatMap((key) => answers.get(key) ?? []);
  }

  /** Frees the cache, for when training takes over. */
  release(): void {
    this.cache.clear();
    this.stepper.release();
  }

  /** Computes each prompt up to its last token. A prompt that begins another one takes that one's entries. */
  private async prefill(adapter: Adapter, sequences: Sequence[]): Promise<void> {
    const lookUp = (sequence: Sequence): void => {
      sequence.entries = this.cache.lookUp(adapter, sequence.tokens.slice(0, -1));
    };
    const missing = ({ tokens, entries }: Sequence): number => tokens.length - 1 - entries.length;
    sequences.sort((a, b) => compareSequences(a.tokens, b.tokens)).forEach(lookUp);
    const leaves = sequences.filter(({ tokens }, index) => {
      const next = sequences.at(index + 1);
      return !next || sharedLength(tokens, next.tokens) < tokens.length;
    });

    // Passes are filled with chunks of like length, as attention pads them.
    let waiting = leaves.filter(missing);
    while (waiting.length > 0) {
      waiting.sort((a, b) => missing(b) - missing(a));
      const size = Math.min(missing(waiting[0]), PREFILL_TOKENS);
      const [batch] = this.cohorts(waiting.slice(0, Math.round((1.5 * PREFILL_TOKENS) / size)));
      const chunks = batch.map(({ tokens, entries }) => ({
        past: entries,
        tokens: tokens.slice(entries.length, Math.min(entries.length + size, tokens.length - 1)),
      }));
      const results = await this.stepper.step(adapter, chunks, false);
      batch.forEach((sequence, slot) => {
        this.cache.store(adapter, sequence.tokens, [...sequence.entries, ...results[slot].entries]);
        sequence.computed += results[slot].entries.length;
      });
      waiting.forEach(lookUp);
      waiting = waiting.filter(missing);
      this.onStep?.();
    }
    sequences.forEach(lookUp);
  }

  /** Groups of like length whose slots fit in memory, longest first. */
  private cohorts(sequences: readonly Sequence[]): Sequence[][] {
    const waiting = sequences.toSorted((a, b) => b.tokens.length - a.tokens.length);
    const cohorts: Sequence[][] = [];
    while (waiting.length > 0) {
      const slotBytes = (waiting[0].tokens.length + HEADROOM) * this.stepper.entrySize * 4;
      cohorts.push(waiting.splice(0, Math.max(1, Math.min(64, COHORT_BYTES / slotBytes))));
    }
    return cohorts;
  }

  /**
   * Each step also feeds drafted tokens. Every token is still sampled from the model, with the draw it would have had
   * anyway, and a draft only survives while it agrees: so drafting changes the speed and never the output.
   */
  private async decode(adapter: Adapter, live: Sequence[]): Promise<void> {
    while (live.length > 0) {
      const chunks = live.map(({ tokens, entries }) => ({
        past: entries,
        tokens: [...tokens.slice(-1), ...draft(tokens, live.length)],
      }));
      const results = await this.stepper.step(adapter, chunks, true);
      for (let slot = live.length - 1; slot >= 0; slot--) {
        const sequence = live[slot];
        const { request, tokens, entries, random } = sequence;
        let finished = false;
        for (const [index, logits] of results[slot].logits.entries()) {
          const token = sample(logits, request.sampling, random.float());
          entries.push(results[slot].entries[index]);
          tokens.push(token);
          sequence.computed++;
          finished = token === this.eos || tokens.length >= request.prompt.length + request.maxTokens;
          if (finished || token !== chunks[slot].tokens[index + 1]) break;
        }
        if (!finished) continue;
        this.cache.store(adapter, tokens, entries);
        // The last sequence takes the free slot, so that the others stay in theirs.
        live[slot] = live[live.length - 1];
        live.pop();
      }
      this.onStep?.();
    }
  }
}

import { createHash } from 'node:crypto';
import { Random } from '../../contract/random.ts';
import type { Backbone } from '../backbone.ts';
import type { Adapter } from '../lora.ts';
import { sharedLength } from '../packing.ts';
import type { Turn } from '../trainer.ts';
import { Drafter } from './draft.ts';
import { planPass, type Pending } from './passes.ts';
import { PrefixCache, type Entry } from './prefix-cache.ts';
import { logProbability, sample, type Sampling } from './sampling.ts';
import { Stepper, type Chunk } from './stepper.ts';

/** The rest of the cache is for what no episode needs now, and one may need again. */
const LIVE_SHARE = 0.6;
const MAX_ANSWERS = 100_000;
const MAX_DRAFT = 16;
/** Logits are large, so they are made for this many rows at a time. */
const HEAD_ROWS = 128;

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

export interface Reading {
  /** Last hidden states at the prompt's last token and at each of the output's tokens. */
  features: Float32Array[];
  /** For each of the output's tokens; empty unless asked for. */
  logprobs: number[];
}

interface Sequence extends Pending {
  /** The entries that were computed for this sequence. */
  own: Set<Entry>;
}

/** A request under way. */
interface Writing extends Sequence {
  request: Request;
  random: Random;
  /** The prompt, and what another adapter wrote for the same request. */
  precedent: readonly number[];
  /** How many tokens its latest draw found computed. */
  streak: number;
  finish(generation: Generation): void;
}

/** The model's forward pass for many sequences at once, which reuses every prefix that it has computed. */
export class Decoder {
  private readonly stepper: Stepper;
  private readonly cache: PrefixCache;
  private readonly drafters = new Map<Adapter, Drafter>();
  /** Each request's latest answer. Every evaluation asks a frozen planner the same, and an executor nearly so. */
  private readonly answers = new Map<string, { adapter: WeakRef<Adapter>; generation: Generation }>();

  /** `onStep` is called between a generation's passes through the model, and may throw to abandon the work. */
  constructor(
    private readonly backbone: Backbone,
    private readonly eos: number,
    private readonly onStep?: () => void,
  ) {
    this.stepper = new Stepper(backbone);
    this.cache = new PrefixCache(backbone.plan.cacheBytes / (4 * this.stepper.entrySize));
  }

  /** The tokens of context that callers may keep in use without pushing each other's out of the cache. */
  get room(): number {
    return LIVE_SHARE * this.cache.maxEntries;
  }

  /** `onAnswer` gets each generation as soon as it is whole. */
  async generate(
    adapter: Adapter,
    requests: readonly Request[],
    onAnswer?: (index: number, generation: Generation) => void,
  ): Promise<Generation[]> {
    const generations: Generation[] = [];
    const open = new Set<Writing>();
    if (this.answers.size > MAX_ANSWERS) this.answers.clear();
    requests.forEach((request, index) => {
      const key = createHash('sha1').update(JSON.stringify(request)).digest('base64');
      const earlier = this.answers.get(key);
      const writing: Writing = {
        ...newSequence(request.prompt),
        request,
        random: new Random(request.seed),
        precedent: [...request.prompt, ...(earlier?.generation.tokens ?? [])],
        streak: MAX_DRAFT,
        finish: (generation) => {
          open.delete(writing);
          this.answers.set(key, { adapter: new WeakRef(adapter), generation });
          generations[index] = generation;
          onAnswer?.(index, generation);
        },
      };
      if (earlier?.adapter.deref() === adapter) writing.finish(earlier.generation);
      else open.add(writing);
    });

    while (open.size > 0) {
      const writings = [...open];
      const ready = this.lookUp(adapter, writings);
      if (ready.length > 0) await this.draw(adapter, ready);
      else await this.advance(adapter, writings);
      this.onStep?.();
    }
    this.cache.trim();
    return generations;
  }

  /**
   * What the model makes of given turns. Log-probabilities cost a pass through the vocabulary, so `scores` picks the
   * turns that get them. Their rounding depends on what the cache held.
   */
  async read(
    adapter: Adapter,
    turns: readonly Turn[],
    scores: (index: number) => boolean = () => false,
  ): Promise<Reading[]> {
    const readings: Reading[] = [];
    const open = new Set(turns.map(({ prompt, output }, index) => ({ ...newSequence([...prompt, ...output]), index })));
    while (open.size > 0) {
      const ready = this.lookUp(adapter, [...open]);
      for (const sequence of ready) {
        const entries = sequence.past.slice(turns[sequence.index].prompt.length - 1);
        const features = entries.map((entry) => this.stepper.featuresOf(entry).slice());
        readings[sequence.index] = { features, logprobs: [] };
        open.delete(sequence);
      }
      // Trimming waits for progress, or a sequence too long for the cache would never be whole.
      if (ready.length > 0) this.cache.trim();
      else
        await this.compute(
          adapter,
          this.planned([...open], () => []),
        );
    }

    const targets = turns.flatMap(({ output }, index) =>
      scores(index) ? output.map((token, place) => ({ index, token, features: readings[index].features[place] })) : [],
    );
    while (targets.length > 0) {
      const part = targets.splice(0, HEAD_ROWS);
      const logits = await this.stepper.logits(part.map(({ features }) => features));
      part.forEach(({ index, token }, row) => readings[index].logprobs.push(logProbability(logits[row], token)));
    }
    return readings;
  }

  /** `read` from an empty cache, so that the result is the same to the last bit whatever came before. */
  async readAfresh(...request: Parameters<Decoder['read']>): Promise<Reading[]> {
    this.release();
    const readings = await this.read(...request);
    this.release();
    return readings;
  }

  /** Frees the cache, for when training takes over. */
  release(): void {
    this.cache.clear();
    this.drafters.clear();
    this.stepper.release();
  }

  /** Brings each sequence's past up to date, and gives those with every token computed. */
  private lookUp<Item extends Sequence>(adapter: Adapter, sequences: readonly Item[]): Item[] {
    for (const sequence of sequences) sequence.past = this.cache.lookUp(adapter, sequence.tokens);
    return sequences.filter(({ past, tokens }) => past.length === tokens.length);
  }

  private planned<Item extends Sequence>(
    sequences: readonly Item[],
    draft: (sequence: Item, leastChance: number) => number[],
  ): (Chunk & { owner: Item })[] {
    return planPass(sequences, this.backbone.plan, (length) => this.stepper.cache.countFor(length), draft);
  }

  /** One pass, which adds to the cache some of the writings' missing tokens, and guesses of what follows them. */
  private advance(adapter: Adapter, writings: readonly Writing[]): Promise<void> {
    const { guesses } = this.stepper;
    const chunks = this.planned(writings, (writing, least) => (guesses ? [] : this.draft(adapter, writing, least)));
    const allWhole = chunks.every(({ owner, past, tokens }) => past.length + tokens.length === owner.tokens.length);
    if (!guesses || !allWhole) return this.compute(adapter, chunks);
    // A guess that sampling overrules wastes the passes after it, so they go only twice as far as they have held.
    const reach = chunks.reduce((sum, { owner }) => sum + Math.min(2 * owner.streak + 1, roomOf(owner)), 0);
    return this.compute(adapter, chunks, Math.ceil(reach / chunks.length));
  }

  private async compute(
    adapter: Adapter,
    chunks: readonly (Chunk & { owner: Sequence })[],
    guessed = 0,
  ): Promise<void> {
    const results = await this.stepper.step(adapter, chunks, guessed);
    chunks.forEach(({ owner, past }, index) => {
      const { tokens, entries } = results[index];
      this.cache.store(adapter, [...owner.tokens.slice(0, past.length), ...tokens], [...past, ...entries]);
      for (const entry of entries) owner.own.add(entry);
    });
  }

  private draft(adapter: Adapter, writing: Writing, leastChance: number): number[] {
    const [{ tokens, precedent }, count] = [writing, roomOf(writing)];
    const followsPrecedent = precedent.length > tokens.length && sharedLength(tokens, precedent) === tokens.length;
    const guesses = followsPrecedent
      ? precedent.slice(tokens.length, tokens.length + count)
      : this.drafterOf(adapter).draft(tokens, count, leastChance);
    return guesses.includes(this.eos) ? guesses.slice(0, guesses.indexOf(this.eos)) : guesses;
  }

  /**
   * Samples on along what the cache holds after each sequence, be it a draft or another's output. Every token is
   * sampled from the model, with the draw that it would have had anyway: so this changes the speed and never the output.
   */
  private async draw(adapter: Adapter, ready: readonly Writing[]): Promise<void> {
    const branches: { writing: Writing; known: ReturnType<PrefixCache['continuation']> }[] = [];
    const rows = new Map<Entry, number>();
    for (const writing of ready) {
      if (rows.size >= HEAD_ROWS) break;
      const following = this.cache.continuation(adapter, writing.tokens, MAX_DRAFT);
      const end = following.findIndex(({ token }) => token === this.eos);
      const known = end === -1 ? following : following.slice(0, end);
      branches.push({ writing, known });
      for (const entry of [...writing.past.slice(-1), ...known.map(({ entry }) => entry)]) {
        rows.set(entry, rows.get(entry) ?? rows.size);
      }
    }
    const logits = await this.stepper.logits([...rows.keys()].map((entry) => this.stepper.featuresOf(entry)));

    for (const { writing, known } of branches) {
      const { request, tokens, past, random, own } = writing;
      for (let index = 0; ; index++) {
        const token = sample(logits[rows.get(past[past.length - 1]) as number], request.sampling, random.float());
        tokens.push(token);
        writing.streak = index;
        if (token === this.eos || tokens.length >= request.prompt.length + request.maxTokens) {
          this.drafterOf(adapter).learn(tokens, request.prompt.length);
          const computed = 1 + past.filter((entry) => own.has(entry)).length;
          writing.finish({ tokens: tokens.slice(request.prompt.length), computed });
          break;
        }
        if (token !== known.at(index)?.token) break;
        past.push(known[index].entry);
      }
    }
  }

  private drafterOf(adapter: Adapter): Drafter {
    const drafter = this.drafters.get(adapter) ?? new Drafter();
    this.drafters.set(adapter, drafter);
    return drafter;
  }
}

/** How many tokens may be guessed after a writing. */
function roomOf({ tokens, request }: Writing): number {
  return Math.min(MAX_DRAFT, request.prompt.length + request.maxTokens - tokens.length - 1);
}

function newSequence(tokens: readonly number[]): Sequence {
  return { tokens: [...tokens], past: [], own: new Set() };
}

// Which tokens of which sequences go through the model together. Costs are counted in rows: one token's products.
import type { Plan } from '../../contract/compute.ts';
import type { Entry } from './prefix-cache.ts';
import type { Chunk } from './stepper.ts';

/** What a pass costs whatever it holds: on a CPU mostly reading the weights, and on a GPU starting its kernels. */
const PASS_COSTS = { cpu: 10, webgpu: 100, cuda: 400 };
/** Reading the keys and values of this many tokens costs a row. */
const CACHED_PER_ROW = 800;
/** Attention pads every chunk to the longest, and about this many places of padding cost as much as reading the slot. */
const PLACES_PER_READ = 4;
/** Of sequences that go on alike for this long, one computes the tokens and the others then find them cached. */
const TWIN_TOKENS = 8;

/** `past` covers a prefix of `tokens`, and not all of them. */
export interface Pending {
  tokens: number[];
  past: Entry[];
}

function withoutTwins<Item extends Pending>(sequences: readonly Item[]): Item[] {
  const taken = new Map<Entry | undefined, Set<string>>();
  return sequences.filter(({ tokens, past }) => {
    const branches = taken.get(past.at(-1)) ?? new Set<string>();
    taken.set(past.at(-1), branches);
    return branches.size < branches.add(tokens.slice(past.length, past.length + TWIN_TOKENS).join()).size;
  });
}

/** The longest sequences go first, as their slots set the size of all. `draft` guesses what follows a sequence. */
export function planPass<Item extends Pending>(
  sequences: readonly Item[],
  { device, passTokens }: Plan,
  slotsFor: (length: number) => number,
  draft: (sequence: Item, leastChance: number) => number[],
): (Chunk & { owner: Item })[] {
  const waiting = withoutTwins(sequences.toSorted((a, b) => b.tokens.length - a.tokens.length));
  const chosen = waiting.slice(0, slotsFor(Math.max(...waiting.map(({ past }) => past.length))));
  const capacity = Math.max(...chosen.map(({ past }) => past.length));

  // A right guess saves part of a pass, and a wrong one wastes a row.
  const passCost = PASS_COSTS[device.provider];
  const overhead = passCost / chosen.length + capacity / CACHED_PER_ROW;
  const leastChance = 1 / (1.1 + 0.4 * overhead);
  const wanted = chosen.map((sequence) => {
    const rest = sequence.tokens.slice(sequence.past.length);
    return rest.length > passTokens ? rest : [...rest, ...draft(sequence, leastChance)];
  });
  const size = chunkSize(
    wanted.map(({ length }) => length),
    { capacity, passTokens, passCost },
  );
  return chosen.map((owner, index) => ({ owner, past: owner.past, tokens: wanted[index].slice(0, size) }));
}

/** The limit on chunks of these `lengths` at which a token costs least. */
function chunkSize(lengths: readonly number[], { capacity, passTokens, passCost }: Record<string, number>): number {
  const read = (lengths.length * capacity) / CACHED_PER_ROW;
  let best = { size: 1, overhead: Infinity };
  for (let size = 1; size <= Math.max(...lengths); size++) {
    const tokens = lengths.reduce((sum, length) => sum + Math.min(size, length), 0);
    if (tokens > passTokens) break;
    const places = (size * lengths.length * (capacity + size)) / CACHED_PER_ROW / PLACES_PER_READ;
    const overhead = (passCost + read + places) / tokens;
    if (overhead < best.overhead) best = { size, overhead };
  }
  return best.size;
}

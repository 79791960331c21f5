import type { Segment } from '../contract/episode.ts';
import { Random, seedOf, type SeedPart } from '../contract/random.ts';
import { sum } from './numbers.ts';

/** An endless seeded order of items, read by position, so that resuming needs only a step count. */
export type Stream<Item> = (start: number, count: number) => Item[];

/** Each group is shuffled afresh whenever it runs out, and takes places in proportion to its weight. */
function interleave<Item>(
  groups: readonly (readonly Item[])[],
  weights: readonly number[],
  seed: SeedPart[],
): Stream<Item> {
  const random = new Random(...seed);
  const order: Item[] = [];
  const queues = groups.map((): Item[] => []);
  const credits = weights.map((weight) => weight * random.float());
  return (start, count) => {
    while (order.length < start + count) {
      for (const [group, weight] of weights.entries()) credits[group] += weight;
      const group = credits.indexOf(Math.max(...credits));
      credits[group] -= sum(weights);
      if (queues[group].length === 0) queues[group] = random.shuffled(groups[group]);
      order.push(...queues[group].splice(-1));
    }
    return order.slice(start, start + count);
  };
}

export function epochs<Item>(items: readonly Item[], ...seed: SeedPart[]): Stream<Item> {
  return interleave([items], [1], seed);
}

/** Favours segments of rare lengths: an executor learns when to stop only if it sees each count often enough. */
export function balancedByLength<Item extends Segment>(
  segments: readonly Item[],
  balance: number,
  ...seed: SeedPart[]
): Stream<Item> {
  const byLength = Map.groupBy(segments, ({ steps }) => steps.filter(({ mistake }) => !mistake).length);
  const groups = [...byLength.values()];
  return interleave(
    groups,
    groups.map(({ length }) => length ** (1 - balance)),
    seed,
  );
}

const HELD_OUT_SHARE = 0.1;

/** Splits by content, so that a held-out segment never repeats a training one. Data of little variety is kept whole. */
export function holdOut<Item extends Segment>(segments: readonly Item[]): { training: Item[]; heldOut: Item[] } {
  const keys = segments.map(({ subgoal, steps }) => seedOf(subgoal, ...steps.map(({ command }) => command)));
  const distinct = [...new Set(keys)].sort((a, b) => a - b);
  const limit = distinct[Math.floor(HELD_OUT_SHARE * distinct.length)];
  return {
    training: segments.filter((_, index) => keys[index] >= limit),
    heldOut: segments.filter((_, index) => keys[index] < limit),
  };
}

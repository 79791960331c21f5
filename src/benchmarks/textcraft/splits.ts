import type { Split, Task } from '../../contract/benchmark.ts';
import { seedOf } from '../../contract/random.ts';
import type { RecipeBook } from './recipes.ts';
import { taskId } from './tasks.ts';

const OOD_GOALS = 112;
const VALIDATION_GOALS = 32;
const VALIDATION_VARIATIONS = 3;
const TRAIN_VARIATIONS = 8;
/** The share of training tasks that have depth 1. */
const SHALLOW_SHARE = 0.1;
const ID_VARIATION = 1000;

const byHash = (goals: string[], salt: string): string[] =>
  goals.toSorted((left, right) => seedOf(salt, left) - seedOf(salt, right));

/** Spreads each stratum evenly over one list, so that every leading part has the mix of the whole. */
function interleave(strata: string[][], variation: number): Task[] {
  return strata
    .flatMap((goals) =>
      byHash(goals, `order ${variation}`).map((goal, rank) => ({ goal, place: (rank + 0.5) / goals.length })),
    )
    .sort((left, right) => left.place - right.place)
    .map(({ goal }) => ({ id: taskId(goal, variation) }));
}

const rounds = (count: number, strataOf: (variation: number) => string[][]): Task[] =>
  Array.from({ length: count }, (_, variation) => interleave(strataOf(variation), variation)).flat();

/** Splits by goal item. Held-out goals are no recipe's ingredient, so training never crafts one, even on the way. */
export function splitTasks(book: RecipeBook): Record<Split, Task[]> {
  const byDepth: string[][] = [];
  for (const goal of byHash(book.goals, 'split')) (byDepth[book.depthOf(goal) - 1] ??= []).push(goal);
  const [shallow, ...deep] = byDepth;
  const ingredients = book.beneath(book.recipes.flatMap(({ inputs }) => inputs.map(({ item }) => item)));
  const taken = new Set(ingredients.map(({ item }) => item));

  const holdOut = (count: number): string[][] =>
    deep.map((goals) => {
      const share = Math.round((count * goals.length) / deep.flat().length);
      const drawn = goals.filter((goal) => !taken.has(goal)).slice(0, share);
      for (const goal of drawn) taken.add(goal);
      return drawn;
    });
  const ood = holdOut(OOD_GOALS);
  const validation = holdOut(VALIDATION_GOALS);
  const heldOut = new Set([ood, validation].flat(2));
  const train = deep.map((goals) => goals.filter((goal) => !heldOut.has(goal)));

  const shallowCount = Math.round((train.flat().length * SHALLOW_SHARE) / (1 - SHALLOW_SHARE));
  const shallowTurn = (round: number): string[] =>
    Array.from({ length: shallowCount }, (_, index) => shallow[(round * shallowCount + index) % shallow.length]);
  return {
    train: rounds(TRAIN_VARIATIONS, (variation) => [shallowTurn(variation), ...train]),
    validation: rounds(VALIDATION_VARIATIONS, () => validation),
    id: interleave(train, ID_VARIATION),
    ood: interleave(ood, 0),
  };
}

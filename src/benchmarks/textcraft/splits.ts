import published from '../../../resources/textcraft/goals.json' with { type: 'json' };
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
const VALIDATION_VARIATION = 500;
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

/** From depth 1 up. */
function byDepth(book: RecipeBook, goals: string[]): string[][] {
  const strata: string[][] = [[], [], [], []];
  for (const goal of byHash(goals, 'split')) strata[book.depthOf(goal) - 1].push(goal);
  return strata;
}

/** A round has its deep goals, and the next few shallow ones. */
function trainingTasks(shallow: string[], deepIn: (round: number) => string[][]): Task[] {
  const shallowCount = Math.round((deepIn(0).flat().length * SHALLOW_SHARE) / (1 - SHALLOW_SHARE));
  const shallowTurn = (round: number): string[] =>
    Array.from({ length: shallowCount }, (_, index) => shallow[(round * shallowCount + index) % shallow.length]);
  return rounds(TRAIN_VARIATIONS, (round) => [shallowTurn(round), ...deepIn(round)]);
}

/** AgentTraj's goals to train on, and ADaPT's to test on, as in the paper. The two overlap: that part is `id`. */
export function publishedSplits(book: RecipeBook): Record<Split, Task[]> {
  const [trained, tested] = [new Set(published.agenttraj), new Set(published.adapt)];
  const goalsWhere = (isTrained: boolean, isTested?: boolean): string[][] =>
    byDepth(
      book,
      book.goals.filter(
        (goal) => trained.has(goal) === isTrained && tested.has(goal) === (isTested ?? tested.has(goal)),
      ),
    );
  const [shallow, middle, ...deeper] = goalsWhere(true);
  const deep = deeper.flat();
  // Every goal deeper than 2 is a test goal, so those of validation have to be training goals.
  const [, unseen] = goalsWhere(false, false);
  return {
    // Deep goals are few and teach the most, so the others come only in every second round.
    train: trainingTasks(shallow, (round) => [middle.filter((_, index) => index % 2 === round % 2), deep]),
    validation: interleave([unseen, deep.slice(0, unseen.length)], VALIDATION_VARIATION),
    id: interleave(goalsWhere(true, true), ID_VARIATION),
    ood: interleave(goalsWhere(false, true), 0),
  };
}

/** Splits by goal item. Held-out goals are no recipe's ingredient, so training never crafts one, even on the way. */
export function heldOutSplits(book: RecipeBook): Record<Split, Task[]> {
  const [shallow, ...deep] = byDepth(book, book.goals);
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
  return {
    train: trainingTasks(shallow, () => train),
    validation: rounds(VALIDATION_VARIATIONS, () => validation),
    id: interleave(train, ID_VARIATION),
    ood: interleave(ood, 0),
  };
}

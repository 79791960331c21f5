// How a demonstration's task differs from the one that an agent is given.
import type { Random } from '../../contract/random.ts';
import { craftText } from './commands.ts';
import { RecipeBook } from './recipes.ts';
import { hasFewRepeats, planOf, solve } from './solver.ts';
import type { Listing } from './tasks.ts';

const MAX_COUNT = 9;
const YIELDS = [1, 1, 2, 3, 4, 6, 8];
const MAX_STEPS = 30;
const MAX_OTHER_LINES = 10;

/** Keeps the used lines and about four others, by preference those that a model could take for a used one. */
export function shorten({ lines, goal }: Listing, used: Set<string>, random: Random): Listing {
  const outputOf = (line: string): string => line.replace(/^craft \d+ | using .*/g, '');
  const usedOutputs = [...used].map(outputOf);
  const usedWords = new Set(usedOutputs.flatMap((output) => output.split(' ')));
  const weightOf = (output: string): number =>
    usedOutputs.includes(output) ? 6 : output.split(' ').some((word) => usedWords.has(word)) ? 3 : 1;
  // Sorting by u^(1 / weight) samples by weight, without replacement.
  const others = lines
    .filter((line) => !used.has(line))
    .map((line) => ({ line, key: random.float() ** (1 / weightOf(outputOf(line))) }))
    .sort((left, right) => right.key - left.key)
    .slice(0, Math.floor((MAX_OTHER_LINES + 1) * random.float() ** 1.5));
  return { lines: random.shuffled([...used, ...others.map(({ line }) => line)]), goal };
}

/**
 * The same task with new counts in the goal's recipe. The planner then has to read that recipe, and meets far more sums
 * than the real recipes hold. Undefined when the draw makes the solution too long.
 */
export function recounted(
  book: RecipeBook,
  listing: Listing,
  random: Random,
): { book: RecipeBook; listing: Listing } | undefined {
  const route = solve(book, listing);
  const old = route.recipe!;
  const inputs = old.inputs.map(({ item }) => ({ item, count: 1 + random.below(MAX_COUNT) }));
  const craft = { ...old, inputs, count: random.pick(YIELDS) };
  const recipe = { ...craft, line: craftText(craft) };
  const steps = planOf({ ...route, recipe }).reduce((sum, { repeats }) => sum + repeats, 0);
  if (steps > MAX_STEPS || !hasFewRepeats({ ...route, recipe })) return undefined;
  return {
    book: new RecipeBook(book.cycles, new Map([[old.line, recipe]])),
    listing: { ...listing, lines: listing.lines.map((line) => (line === old.line ? recipe.line : line)) },
  };
}

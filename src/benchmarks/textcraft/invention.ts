// Made-up recipes for a training goal. Deep goals are so few that a planner learns their real trees by heart, and then
// fails on a new one. With these it has to read every line.
import type { Random } from '../../contract/random.ts';
import { craftText } from './commands.ts';
import { RecipeBook, type Recipe } from './recipes.ts';
import { hasFewRepeats, planOf, solve } from './solver.ts';
import type { Listing } from './tasks.ts';

const MAX_COUNT = 9;
const YIELDS = [1, 1, 2, 3, 4, 6, 8];
const [GRAFTED_SHARE, RECOUNTED_SHARE, RENAMED_SHARE] = [0.65, 0.5, 0.5];
const [MAX_STEPS, MAX_PLAN_LINES] = [30, 12];
const DRAWS = 8;
/** Training tasks whose words stand in for the renamed ones. */
const WORD_DONORS = 12;

export interface World {
  book: RecipeBook;
  listing: Listing;
}

const namesIn = ({ item, group, inputs }: Recipe): string[] => [item, group ?? item, ...inputs.map(({ item }) => item)];
const wordsOf = (recipes: Recipe[]): Set<string> =>
  new Set(recipes.flatMap(namesIn).flatMap((name) => name.split(' ')));

function listed(book: RecipeBook, { lines }: Listing): Recipe[] {
  return book.recipes.filter(({ line }) => lines.includes(line));
}

/** One ingredient becomes the donor's goal, which makes the tree deeper than the donor's. */
function grafted(book: RecipeBook, recipe: Recipe, donor: Listing, random: Random): Recipe {
  const closesCycle = book.beneath([donor.goal]).some(({ item }) => item === recipe.item);
  if (closesCycle || recipe.inputs.some(({ item }) => book.fills(donor.goal, item))) return recipe;
  const place = random.below(recipe.inputs.length);
  return { ...recipe, inputs: recipe.inputs.with(place, { ...recipe.inputs[place], item: donor.goal }) };
}

function recounted(recipe: Recipe, random: Random): Recipe {
  const inputs = recipe.inputs.map(({ item }) => ({ item, count: 1 + random.below(MAX_COUNT) }));
  return { ...recipe, inputs, count: random.pick(YIELDS) };
}

/** Word for word, so that names which were alike stay alike. The goal keeps its name. */
function renamed(recipes: Recipe[], goal: string, otherWords: Set<string>, random: Random): Recipe[] {
  const words = wordsOf(recipes);
  const spare = random.shuffled([...otherWords.difference(words)]);
  const swaps = new Map([...words].map((word) => [word, (random.float() < RENAMED_SHARE && spare.pop()) || word]));
  const nameOf = (name: string): string => (name === goal ? name : name.replace(/\S+/g, (word) => swaps.get(word)!));
  return recipes.map(({ item, count, group, inputs }) => {
    const craft = {
      item: nameOf(item),
      count,
      inputs: inputs.map((input) => ({ ...input, item: nameOf(input.item) })),
    };
    return { ...craft, group: group && nameOf(group), line: craftText(craft) };
  });
}

function draw({ book, listing }: World, drawDonor: () => Listing, random: Random): World {
  const { goal } = listing;
  const donor = random.float() < GRAFTED_SHARE ? drawDonor() : undefined;
  let recipe = solve(book, listing).recipe!;
  if (donor) recipe = grafted(book, recipe, donor, random);
  if (random.float() < RECOUNTED_SHARE) recipe = recounted(recipe, random);
  const others = listed(book, { goal, lines: [...listing.lines, ...(donor?.lines ?? [])] });
  const otherWords = wordsOf(book.beneath(Array.from({ length: WORD_DONORS }, () => drawDonor().goal)));
  const recipes = renamed([recipe, ...others.filter(({ item }) => item !== goal)], goal, otherWords, random);
  const lines = random.shuffled(recipes.map(({ line }) => line));
  return { book: new RecipeBook(book.cycles, recipes), listing: { goal, lines } };
}

/** `drawDonor` gives a training task. The real world is kept when every draw makes the solution too long. */
export function invented(real: World, drawDonor: () => Listing, random: Random): World {
  for (let attempt = 0; attempt < DRAWS; attempt++) {
    const world = draw(real, drawDonor, random);
    const route = solve(world.book, world.listing);
    const plan = planOf(route);
    const steps = plan.reduce((sum, { repeats }) => sum + repeats, 0);
    if (steps <= MAX_STEPS && plan.length <= MAX_PLAN_LINES && hasFewRepeats(route)) return world;
  }
  return real;
}

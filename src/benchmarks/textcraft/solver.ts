import { InputError } from '../../contract/errors.ts';
import type { PlanLine } from './form.ts';
import type { Recipe, RecipeBook } from './recipes.ts';
import type { Listing } from './tasks.ts';

/** One way to come by an item. A raw item has no recipe. */
export interface Route {
  item: string;
  recipe?: Recipe;
  /** One for each input of the recipe. */
  parts: Route[];
  depth: number;
  lineCount: number;
}

/** A total order that ignores the listing's, so that an item is made the same way in every task. */
function compareRoutes(left: Required<Route>, right: Required<Route>): number {
  return (
    left.depth - right.depth ||
    left.lineCount - right.lineCount ||
    right.recipe.count - left.recipe.count ||
    left.recipe.line.length - right.recipe.line.length ||
    (left.recipe.line < right.recipe.line ? -1 : 1)
  );
}

export function bestRoute(book: RecipeBook, listed: Set<string>, name: string): Route | undefined {
  if (book.isRaw(name)) return { item: name, parts: [], depth: 0, lineCount: 1 };
  const routes = book.recipesFor(name).flatMap((recipe) => {
    if (!listed.has(recipe.line)) return [];
    const parts = recipe.inputs.map(({ item }) => bestRoute(book, listed, item));
    if (!parts.every((part) => part !== undefined)) return [];
    const depth = 1 + Math.max(...parts.map((part) => part.depth));
    return { item: recipe.item, recipe, parts, depth, lineCount: parts.reduce((sum, part) => sum + part.lineCount, 1) };
  });
  return routes.sort(compareRoutes).at(0);
}

/** Solves a task with the recipes that it lists, and no others. */
export function solve(book: RecipeBook, { lines, goal }: Listing): Route {
  const route = bestRoute(book, new Set(lines), goal);
  if (!route) throw new InputError(`The task's recipes do not lead to "${goal}" (with cycles: ${book.cycles}).`);
  return route;
}

/** A route, and every route beneath it. */
export const branchesOf = (route: Route): Route[] => [route, ...route.parts.flatMap(branchesOf)];

const MAX_REPEATS = 12;

/** Wrong or made-up counts multiply down a route, and one segment of 70 crafts would take gigabytes to train on. */
export const hasFewRepeats = (route: Route): boolean => planOf(route).every(({ repeats }) => repeats <= MAX_REPEATS);

/** Breadth first from the goal. Carried out last line first, it wins. */
export function planOf(root: Route): PlanLine[] {
  const plan: PlanLine[] = [];
  const queue = [{ route: root, need: 1 }];
  for (const { route, need } of queue) {
    const { item, recipe, parts } = route;
    if (!recipe) {
      plan.push({ item, count: need, repeats: 1 });
      continue;
    }
    const repeats = Math.ceil(need / recipe.count);
    const inputs = recipe.inputs.map(({ count }, index) => ({ item: parts[index].item, count }));
    plan.push({ item, count: need, repeats, craft: { item, count: recipe.count, inputs } });
    queue.push(...inputs.map(({ count }, index) => ({ route: parts[index], need: count * repeats })));
  }
  return plan;
}

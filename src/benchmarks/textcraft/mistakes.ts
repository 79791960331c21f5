import type { Random } from '../../contract/random.ts';
import { type Craft, craftText, getText, parseCommand, type Stack } from './commands.ts';
import { uncountedText } from './form.ts';
import type { Game } from './game.ts';
import type { RecipeBook } from './recipes.ts';
import { bestRoute, branchesOf, hasFewRepeats, type Route } from './solver.ts';

/** A name that lost a word or a letter, or gained or lost a plural. */
function garble(name: string, random: Random): string {
  const words = name.split(' ');
  const cut = random.below(name.length);
  return random.pick([
    name.endsWith('s') ? name.slice(0, -1) : `${name}s`,
    name.slice(0, cut) + name.slice(cut + 1),
    ...(words.length > 1 ? [words.slice(1).join(' '), words.slice(0, -1).join(' ')] : []),
  ]);
}

function getSlips({ item, count }: Stack, random: Random): string[] {
  return [`get ${item}`, getText({ item: garble(item, random), count })];
}

/** `write` is how the right command is written, so that a slip differs from it only in the slip. */
function craftSlips(craft: Craft, write: (craft: Craft) => string, repeats: number, random: Random): string[] {
  const { inputs } = craft;
  const index = random.below(inputs.length);
  const { item, count } = inputs[index];
  const withInput = (input: Stack): string => write({ ...craft, inputs: inputs.with(index, input) });
  const scaled = (stack: Stack): Stack => ({ item: stack.item, count: stack.count * repeats });
  return [
    getText(craft),
    write({ ...craft, item: garble(craft.item, random) }),
    withInput({ item: garble(item, random), count }),
    withInput({ item, count: count > 1 && random.below(2) ? count - 1 : count + 1 }),
    ...(inputs.length > 1 ? [write({ ...craft, inputs: inputs.toSpliced(index, 1) })] : []),
    ...(repeats > 1 ? [write({ ...scaled(craft), inputs: inputs.map(scaled) })] : []),
  ];
}

/** A slip that a model might make in writing `right`, and that the game, as it stands, refuses. */
export function refusedCommand(game: Game, right: string, repeats: number, random: Random): string {
  const command = parseCommand(right);
  const write = /^craft \d/.test(right) ? craftText : uncountedText;
  const slips =
    command.kind === 'craft' ? craftSlips(command, write, repeats, random) : getSlips(command as Stack, random);
  return random.pick(slips.filter((slip) => !game.fork().step(slip).valid));
}

/** The share of wrong routes that take a craftable item for a raw one. The others give an item another's recipe. */
const RAW_GUESS_SHARE = 0.6;

/** The route with one look-up gone wrong, as a planner's do. `lines` are those that the planner sees. */
export function wrongRoute(book: RecipeBook, lines: string[], root: Route, random: Random): Route {
  const replaced = (route: Route, old: Route, wrong: Route): Route =>
    route === old ? wrong : { ...route, parts: route.parts.map((part) => replaced(part, old, wrong)) };
  const crafted = branchesOf(root).filter((route) => route.recipe && route !== root);
  if (crafted.length > 0 && random.float() < RAW_GUESS_SHARE) {
    const old = random.pick(crafted);
    return replaced(root, old, { ...old, recipe: undefined, parts: [] });
  }
  const old = random.pick(branchesOf(root));
  const listed = new Set(lines);
  const others = book.recipes
    .filter(({ line, item }) => listed.has(line) && item !== old.item)
    .flatMap(({ item }) => bestRoute(book, listed, item) ?? []);
  if (others.length === 0) return root;
  const wrong = replaced(root, old, { ...random.pick(others), item: old.item });
  return hasFewRepeats(wrong) ? wrong : root;
}

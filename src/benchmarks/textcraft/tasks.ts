import type { Task } from '../../contract/benchmark.ts';
import { InputError } from '../../contract/errors.ts';
import { Random } from '../../contract/random.ts';
import { itemNamed } from './commands.ts';
import type { Recipe, RecipeBook } from './recipes.ts';

/** What a task text says. */
export interface Listing {
  lines: string[];
  goal: string;
}

export const LISTING_HEADER = 'Crafting commands:';
const GOAL_LINE = /^Goal: craft (.+?)\.?$/;
const MAX_DISTRACTORS = 10;
/** Room to list the whole table several times. */
const MAX_TASK_CHARACTERS = 120_000;

export const taskId = (goal: string, variation: number): string => `${goal.replaceAll(' ', '_')}:${variation}`;

export const taskText = ({ lines, goal }: Listing): string =>
  [LISTING_HEADER, ...lines, '', `Goal: craft ${goal}.`].join('\n');

/** An import reads each task several times in a row. */
let latest: { text: string; listing: Listing } | undefined;

export function parseTask(text: string): Listing {
  if (latest?.text !== text) latest = { text, listing: readTask(text) };
  return latest.listing;
}

function readTask(text: string): Listing {
  if (text.length > MAX_TASK_CHARACTERS) {
    throw new InputError(`A TextCraft task may have ${MAX_TASK_CHARACTERS} characters, and this has ${text.length}.`);
  }
  const lines = text.split(/[\r\n]/).map((line) => line.trim().replace(/\s{2,}|[^\S ]/g, ' '));
  const goals = lines.flatMap((line) => GOAL_LINE.exec(line)?.[1] ?? []);
  if (goals.length !== 1) {
    throw new InputError(`A TextCraft task needs one line like "Goal: craft stick.", and this has ${goals.length}.`);
  }
  return {
    lines: lines.filter((line) => line !== '' && line !== LISTING_HEADER && !GOAL_LINE.test(line)),
    goal: itemNamed(goals[0]),
  };
}

export const goalOf = (text: string): string => parseTask(text).goal;

/** The original's scheme: all recipes beneath the goal, and distractors that share an ingredient with them. */
function generate(book: RecipeBook, id: string): Listing {
  const match = /^([^:]+):(\d{1,9})$/.exec(id);
  if (!match) throw new InputError(`"${id}" is no TextCraft task. An id is a goal and a number, like brick_slab:0.`);
  const goal = itemNamed(match[1]);
  const random = new Random('textcraft', goal, Number(match[2]));
  const sample = (recipes: Recipe[]): Recipe[] => random.shuffled(recipes).slice(0, MAX_DISTRACTORS);
  const needed = book.beneath([goal]);
  const pool = new Set(needed.flatMap(({ inputs }) => inputs.flatMap(({ item }) => sample(book.usesOf(item)))));
  const distractors = sample([...pool].filter((recipe) => !needed.includes(recipe)));
  return { lines: random.shuffled([...needed, ...distractors]).map(({ line }) => line), goal };
}

export function listingOf(book: RecipeBook, { id, source }: Task): Listing {
  const listing = source === undefined ? generate(book, id) : parseTask(source);
  if (!book.isGoal(listing.goal)) {
    throw new InputError(`No TextCraft recipe makes the goal "${listing.goal}" (with cycles: ${book.cycles}).`);
  }
  return listing;
}

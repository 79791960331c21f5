import { z } from 'zod';
import { InputError, messageOf } from '../../contract/errors.ts';
import { parseShallowJson } from '../../io/json.ts';
import { parseProblem, type Atom, type Problem } from './pddl.ts';
import type { Dialect } from './text.ts';

/** An official game file is about 85 KB. */
export const MAX_GAME_BYTES = 4_000_000;

const gameFile = z.object({ grammar: z.string(), pddl_problem: z.string(), solvable: z.boolean().nullish() });

/** A game.tw-pddl, with every id replaced by the name that the player sees. */
export interface Game extends Problem {
  task: string;
  dialect: Dialect;
  /** The reply to `help`, in games that have that command. */
  help?: string;
  /** Each name's position in lists. */
  ranks: Map<string, number>;
}

export function isSolvable(id: string, content: string): boolean {
  return explained(id, () => readFields(content).solvable === true);
}

export function parseGame(id: string, content: string): Game {
  return explained(id, () => {
    const { grammar, pddl_problem } = readFields(content);
    const task = /"Your task is to: ((?:[^"\\\n]|\\.)*)"/.exec(grammar)?.[1];
    if (task === undefined) throw new InputError('its grammar has no "Your task is to: " sentence');
    const dialect = /template :: "(?:(put) {o} in\/on|(move) {o} to) {r}"/.exec(grammar)?.slice(1).join('');
    if (!dialect) throw new InputError('its grammar has neither "put {o} in/on {r}" nor "move {o} to {r}"');
    const problem = parseProblem(pddl_problem);
    if (!problem.facts.some(([predicate, , place]) => predicate === 'atlocation' && place)) {
      throw new InputError('its problem does not say where the agent is');
    }
    const help = /template :: "help";\s*feedback :: "([^"]*)"/.exec(grammar)?.[1].trimStart();
    return { ...demangle(problem), task: JSON.parse(`"${task}"`) as string, dialect: dialect as Dialect, help };
  });
}

function explained<Result>(id: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${id} is not an ALFWorld game.tw-pddl: ${messageOf(error)}`);
  }
}

function readFields(content: string): z.infer<typeof gameFile> {
  if (content.length > MAX_GAME_BYTES) throw new InputError(`it is larger than ${MAX_GAME_BYTES} bytes`);
  const { data, error } = gameFile.safeParse(parseShallowJson(content));
  if (error) throw new InputError(`${error.issues[0].path.join('.') || 'top level'}: ${error.issues[0].message}`);
  return data;
}

/** `drawer_bar_…` becomes `drawer 2`. Ids sort by code point, and the first of a kind gets the highest number. */
function demangle({ facts, goal }: Problem): Problem & Pick<Game, 'ranks'> {
  const ids = new Set<string>();
  for (const [predicate, first, second] of facts) {
    if (predicate !== 'cancontain') ids.add(first);
    if (second && !predicate.endsWith('type') && predicate !== 'cancontain') ids.add(second);
  }
  const counts = new Map<string, number>();
  const names = new Map<string, string>();
  const ranks = new Map<string, number>();
  for (const id of [...ids].sort().reverse()) {
    const kind = id.split('_bar_')[0] + (id.includes('basin') ? 'basin' : '');
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const name = `${kind} ${counts.get(kind)}`;
    names.set(id, name);
    ranks.set(name, -ranks.size);
  }
  const rename = (atoms: Atom[]): Atom[] =>
    atoms.map(([predicate, a, b]) => [predicate, names.get(a) ?? a, b && (names.get(b) ?? b)]);
  return { facts: rename(facts), goal: { required: rename(goal.required), forbidden: rename(goal.forbidden) }, ranks };
}

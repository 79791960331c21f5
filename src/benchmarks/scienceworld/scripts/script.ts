// What the scripts share. A script is given text alone, so it can show nothing that an agent could not know.
import { FIRST_OPTION } from '../executor.ts';
import { isAmbiguous, isRefusal, LOOK_AROUND } from '../subgoals.ts';

export interface Order {
  subgoal: string;
  /** A tempting sub-goal that would be refused and change nothing. */
  blunder?: string;
}

/** A line that the planner writes before its next sub-goal. */
export interface Note {
  note: string;
}

/** Is told the last observation of each order. */
export type Script<Result = void> = Generator<Order | Note, Result, string>;

/** The script for the tasks whose text matches, given the first room and the pattern's groups. */
export type Family = readonly [task: RegExp, script: (start: string, ...names: string[]) => Script];

export function* order(subgoal: string): Script<string> {
  const reply = yield { subgoal };
  return isAmbiguous(reply) ? yield { subgoal: FIRST_OPTION } : reply;
}

export function* succeeds(subgoal: string): Script<boolean> {
  return !isRefusal(yield* order(subgoal));
}

/** The first group of a match in a text, or nothing. */
export const read = (pattern: RegExp, text: string): string => pattern.exec(text)?.[1] ?? '';

/** The house as a tree: each room's next room on the way to the hallway. */
const INWARDS: Partial<Record<string, string>> = { bathroom: 'kitchen', outside: 'kitchen', foundry: 'outside' };

const wayToHallway = (room: string): string[] =>
  room === 'hallway' ? [room] : [room, ...wayToHallway(INWARDS[room] ?? 'hallway')];

function nextRoom(room: string, target: string): string {
  const way = wayToHallway(target);
  return way.includes(room) ? way[way.indexOf(room) - 1] : wayToHallway(room)[1];
}

/** One door at a time, with both rooms named first, so that an agent that strays can go on from where it is. */
export function* walk(room: string, target: string): Script {
  const note = `at ${room}, need ${target}`;
  yield { note };
  if (room === target) return;
  const next = nextRoom(room, target);
  // The tree leaves out the door between these two.
  const adjoins = next === target || [room, target].sort().join() === 'greenhouse,outside';
  yield { subgoal: `go to ${next}`, ...(!adjoins && { blunder: `go to ${target}` }) };
  yield* walk(next, target);
}

export function* visit(room: string, target: string): Script<string> {
  yield* walk(room, target);
  return yield* order(LOOK_AROUND);
}

/** Writes two numbers side by side before judging them. */
export function* isAbove(first: number, second: number): Script<boolean> {
  yield { note: `compare ${first} with ${second}: ${first > second ? 'above' : 'below'}` };
  return first > second;
}

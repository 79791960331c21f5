import type { Move } from '../../contract/episode.ts';
import { isAmbiguous } from './subgoals.ts';

/** Never ends, so it runs out the clock with no risk of a wrong focus. */
export const KEEP_WAITING = 'keep waiting';
/** Answers an ambiguous request. */
export const FIRST_OPTION = '0';

/** Any other sub-goal is its own one command. */
const FORMS: [RegExp, (...names: string[]) => string[]][] = [
  [/^go to (.+)/, (room) => [`open door to ${room}`, `go to ${room}`]],
  [/^take (.+)/, (thing) => [`focus on ${thing}`, `pick up ${thing}`]],
  [/^slide (.+?) down (.+)/, (block, plane) => [`move ${block} to ${plane}`, 'wait', `look at ${plane}`]],
];

function commandsOf(subgoal: string): string[] {
  for (const [form, write] of FORMS) {
    const match = form.exec(subgoal);
    if (match) return write(...match.slice(1));
  }
  return [subgoal];
}

/** The expert's moves for a sub-goal, told each reply. What a refusal means is left to the planner. */
export function* execute(subgoal: string): Generator<Move, void, string> {
  while (subgoal === KEEP_WAITING) yield { command: 'wait', finished: false };
  const commands = commandsOf(subgoal);
  for (const [index, command] of commands.entries()) {
    const finished = index === commands.length - 1;
    const reply = yield { command, finished };
    if (!finished && isAmbiguous(reply)) yield { command: FIRST_OPTION, finished };
  }
}

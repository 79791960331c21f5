import type { DemonstrationOptions } from '../../contract/benchmark.ts';
import type { Episode, Move, Segment, Step } from '../../contract/episode.ts';
import { InputError } from '../../contract/errors.ts';
import { Random } from '../../contract/random.ts';
import { execute, plan } from './expert.ts';
import { writeSubgoal, type Subgoal } from './subgoals.ts';
import { kindOf, parseChore, placeCommand } from './text.ts';
import type { World } from './world.ts';

/** The agent's default limit for a sub-goal. A longer search is cut here, so the planner learns to resume one. */
const SUBGOAL_STEPS = 20;
/** Ends a game that cannot be won. */
const MAX_SEGMENTS = 40;

/** The share of mistakes, on leaving a place, that reach for what is not there. A learnt executor's mostly do. */
const GUESS_SHARE = 0.6;

/** A wrong move, and the commands that undo it. */
type Mistake = Move & { recovery?: string };

/** Plays the expert through a world. Mistakes are chosen from the world's state, but are never imitated. */
export function demonstrate(taskId: string, world: World, { seed, mistakeRate }: DemonstrationOptions): Episode {
  const chore = parseChore(world.task);
  if (!chore)
    throw new InputError(`The expert knows only the official task sentences, and ${taskId} has: ${world.task}`);
  const random = new Random(seed, 'alfworld', taskId);
  const planner = plan(chore, world.observation, world.dialect);
  const segments: Segment[] = [];
  let observation = world.observation;
  let score = 0;

  const attempt = (subgoal: Subgoal): Step[] => {
    const steps: Step[] = [];
    const take = ({ command, finished }: Move, mistake?: true): string => {
      const outcome = world.step(command);
      ({ observation, score } = outcome);
      steps.push({ command, finished, observation, score, valid: outcome.valid, ...(mistake && { mistake }) });
      return observation;
    };
    const executor = execute(subgoal, observation);
    for (let move = executor.next(); !move.done && steps.length < SUBGOAL_STEPS && score === 0;) {
      // A mistake leaves room for its recovery and for the right move.
      if (random.float() < mistakeRate && steps.length + 3 <= SUBGOAL_STEPS) {
        const mayStopEarly = segments.every(({ met }) => met);
        const guess = mayStopEarly ? guessOf(world, subgoal, steps.at(-1), move.value) : undefined;
        const mistake: Mistake =
          guess && random.float() < GUESS_SHARE
            ? guess
            : random.pick(mistakes(world, subgoal, move.value, mayStopEarly, random));
        take(mistake, true);
        if (mistake.finished) break;
        if (mistake.recovery) take({ command: mistake.recovery, finished: false });
      }
      move = executor.next(take(move.value));
    }
    return steps;
  };

  for (let next = planner.next(); !next.done && score === 0 && segments.length < MAX_SEGMENTS;) {
    const start = { subgoal: writeSubgoal(next.value), observation };
    const isMet = world.judge(start.subgoal);
    const steps = attempt(next.value);
    segments.push({ ...start, steps, met: isMet() });
    next = planner.next(steps);
  }
  return { taskId, task: world.task, segments, score };
}

/** A search that is about to leave a place ends there instead, with a command that is refused. */
function guessOf(world: World, subgoal: Subgoal, last: Step | undefined, right: Move): Move | undefined {
  if (!('kind' in subgoal) || !last || last.mistake || !right.command.startsWith('go to ')) return undefined;
  const place = last.command.split(' ').slice(-2).join(' ');
  const command = subgoal.verb === 'take' ? `take ${subgoal.kind} 1 from ${place}` : `use ${subgoal.kind} 1`;
  return world.admissibleCommands().includes(command) ? undefined : { command, finished: true };
}

/** One candidate of each sort that is possible before the right move. */
function mistakes(world: World, subgoal: Subgoal, right: Move, mayStopEarly: boolean, random: Random): Mistake[] {
  const admissible = world.admissibleCommands();
  const refused = (command: string): boolean => !admissible.includes(command);
  const wrong = (command: string): Mistake => ({ command, finished: false });
  const misnumbered = Array.from({ length: 30 }, (_, index) => right.command.replace(/\d+/, String(index + 1)));
  const slips = misnumbered.filter(refused).slice(0, 3);

  const sorts: Mistake[][] = [
    ['look', 'inventory'].filter((command) => command !== right.command).map(wrong),
    slips.map((command) => ({ command, finished: right.finished && mayStopEarly && !('kind' in subgoal) })),
  ];
  if ('kind' in subgoal) {
    const wrongTakes = admissible.flatMap((command) => {
      const [, object, from] = /^take (.+) from (.+)/.exec(command) ?? [];
      if (!object || kindOf(object) === subgoal.kind || !world.fits(object, from)) return [];
      return { ...wrong(command), recovery: placeCommand(world.dialect, object, from) };
    });
    sorts.push(wrongTakes);
  } else {
    // Only a delivery strays: a search that did might pass by what it seeks.
    const strays = admissible.filter((command) => command.startsWith('go to ') && command !== right.command);
    sorts.push(
      [writeSubgoal(subgoal)].filter(refused).map(wrong),
      right.command.startsWith('go to ') ? strays.map(wrong) : [],
    );
  }
  return sorts.filter((sort) => sort.length > 0).map((sort) => random.pick(sort));
}

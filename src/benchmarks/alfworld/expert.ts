import type { Move, Step } from '../../contract/episode.ts';
import { isRefusal, writeSubgoal, type Search, type Subgoal } from './subgoals.ts';
import { APPLIANCES, kindOf, thingsSeen, type Chore, type Dialect } from './text.ts';

// The expert is given text alone, so it can show nothing that an agent could not know.

/** Yields sub-goals, and is told the steps taken for each. */
type Planner<Result = void> = Generator<Subgoal, Result, Step[]>;
/** Yields moves, and is told the reply to each. */
type Executor<Result = void> = Generator<Move, Result, string>;

/** Ends a search whose places all came to nothing. */
const GIVE_UP = 'look';

/** A room has dozens of these, and each takes two steps to search. */
const SEARCHED_LAST = /^(cabinet|drawer) /;

export function* plan(chore: Chore, room: string, dialect: Dialect): Planner {
  const receptacles = thingsSeen(room);
  const firstOf = (kind: string): string => receptacles.findLast((name) => kindOf(name) === kind) ?? `${kind} 1`;
  // Otherwise the order is the room's own, whatever is sought, so that a small model can copy it.
  const tour = receptacles.toSorted((a, b) => Number(SEARCHED_LAST.test(a)) - Number(SEARCHED_LAST.test(b)));
  let places = [...tour];
  do {
    const object = yield* search('take', chore.object, places);
    if (!object) return;
    if (chore.lamp) {
      yield* search('use', chore.target, tour);
      return;
    }
    if (chore.treatment) {
      yield* insist({ verb: chore.treatment, object, receptacle: firstOf(APPLIANCES[chore.treatment]) });
    }
    const receptacle = firstOf(chore.target);
    yield* insist({ verb: dialect, object, receptacle });
    places = places.filter((place) => place !== receptacle);
  } while (chore.count === 2);
}

/** Returns the thing found. It shortens `places` as it goes, so that the next search resumes where this one ended. */
function* search(verb: Search['verb'], kind: string, places: string[]): Planner<string | undefined> {
  while (places.length > 0) {
    const steps = yield { verb, kind, places: [...places] };
    const { command, finished, observation } = steps[steps.length - 1];
    if (finished && command === GIVE_UP) break;
    const reached = places.findLastIndex((place) =>
      steps.some((step) => !step.mistake && step.command.endsWith(` ${place}`)),
    );
    // Reaching in vain for the thing shows that it is not there.
    places.splice(0, reached + Number(finished === true && isRefusal(observation)));
    if (succeeded(steps)) return command.split(' ').slice(1, 3).join(' ');
  }
  return undefined;
}

function* insist(subgoal: Subgoal): Planner {
  while (!succeeded(yield subgoal));
}

function succeeded(steps: Step[]): boolean {
  const { finished, observation } = steps[steps.length - 1];
  return finished === true && !isRefusal(observation);
}

/** Knows what the learnt executor knows: the sub-goal, and the observations since it began. */
export function* execute(subgoal: Subgoal, observation: string): Executor {
  if ('kind' in subgoal) {
    for (const place of subgoal.places) {
      observation = yield* lookInto(place, observation);
      const found = thingsSeen(observation).find((name) => kindOf(name) === subgoal.kind);
      if (!found) continue;
      yield { command: subgoal.verb === 'take' ? `take ${found} from ${place}` : `use ${found}`, finished: true };
      return;
    }
    yield { command: GIVE_UP, finished: true };
    return;
  }
  const { verb, receptacle } = subgoal;
  if (verb === 'put' || verb === 'move') yield* lookInto(receptacle, observation);
  else if (!isAt(receptacle, observation)) yield { command: `go to ${receptacle}`, finished: false };
  yield { command: writeSubgoal(subgoal), finished: true };
}

function isAt(place: string, observation: string): boolean {
  return new RegExp(`[Tt]he ${place}\\b`).test(observation);
}

/** Receptacles can share a location, and `go to` is refused from there. Returns the view of the inside. */
function* lookInto(place: string, observation: string): Executor<string> {
  let view = isAt(place, observation) ? undefined : yield { command: `go to ${place}`, finished: false };
  if (view === undefined || isRefusal(view)) view = yield { command: `examine ${place}`, finished: false };
  return view.endsWith('is closed.') ? yield { command: `open ${place}`, finished: false } : view;
}

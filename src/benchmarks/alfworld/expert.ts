import type { Move, Step } from '../../contract/episode.ts';
import habitats from './habitats.json' with { type: 'json' };
import { isRefusal, writeSubgoal, type Search, type Subgoal } from './subgoals.ts';
import { APPLIANCES, kindOf, thingsSeen, type Chore, type Dialect } from './text.ts';

// The expert is given text alone, so it can show nothing that an agent could not know.

/** Yields sub-goals, and is told the steps taken for each. */
type Planner<Result = void> = Generator<Subgoal, Result, Step[]>;
/** Yields moves, and is told the reply to each. */
type Executor<Result = void> = Generator<Move, Result, string>;

/** Ends a search whose places all came to nothing. */
const GIVE_UP = 'look';

/** Kind of object → the kinds of receptacle that it starts in, in training games, all in one shared order. */
const HABITATS = new Map(Object.entries(habitats));

export function* plan(chore: Chore, room: string, dialect: Dialect): Planner {
  const receptacles = thingsSeen(room);
  const firstOf = (kind: string): string => receptacles.findLast((name) => kindOf(name) === kind) ?? `${kind} 1`;
  let routes = routesTo(chore.object, receptacles);
  do {
    const object = yield* search('take', chore.object, routes);
    if (!object) return;
    if (chore.lamp) {
      yield* search('use', chore.target, routesTo(chore.target, receptacles));
      return;
    }
    if (chore.treatment) {
      yield* insist({ verb: chore.treatment, object, receptacle: firstOf(APPLIANCES[chore.treatment]) });
    }
    const receptacle = firstOf(chore.target);
    yield* insist({ verb: dialect, object, receptacle });
    routes = routes.map((places) => places.filter((place) => place !== receptacle));
  } while (chore.count === 2);
}

/** The likely places, then all the others. */
function routesTo(kind: string, receptacles: string[]): string[][] {
  const likely = (HABITATS.get(kind) ?? []).flatMap((habitat) =>
    receptacles.filter((name) => kindOf(name) === habitat),
  );
  return [likely, receptacles.filter((name) => !likely.includes(name))];
}

/** Returns the thing found. It shortens `routes` as it goes, so that the next search resumes at the last place. */
function* search(verb: Search['verb'], kind: string, routes: string[][]): Planner<string | undefined> {
  for (const places of routes) {
    while (places.length > 0) {
      const steps = yield { verb, kind, places: [...places] };
      const reached = places.findLastIndex((place) =>
        steps.some((step) => !step.mistake && step.command.endsWith(` ${place}`)),
      );
      const last = steps[steps.length - 1];
      const exhausted = last.finished && last.command === GIVE_UP;
      places.splice(0, exhausted ? places.length : reached);
      if (succeeded(steps) && !exhausted) return last.command.split(' ').slice(1, 3).join(' ');
    }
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

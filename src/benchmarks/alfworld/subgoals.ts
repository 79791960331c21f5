import type { Segment, Step, Trajectory } from '../../contract/episode.ts';
import { APPLIANCES, kindOf, parseChore, placeCommand, REFUSAL, type Dialect, type Treatment } from './text.ts';

/**
 * A sub-goal carries every name that its executor needs, since that starts with a fresh context:
 *
 *     find and take apple: try countertop 3-1, fridge 1
 *     heat apple 1 with microwave 1
 *     put apple 1 in/on fridge 1          (or: move apple 1 to fridge 1)
 *     find and use desklamp: try desk 1, sidetable 2-1
 *
 * Places count down, as the room lists them. The two middle forms are the very command that ends them.
 */
export type Subgoal = Search | Delivery;

export interface Search {
  verb: 'take' | 'use';
  kind: string;
  places: string[];
}

export interface Delivery {
  verb: Treatment | Dialect;
  object: string;
  receptacle: string;
}

const NAME = String.raw`([a-z]+ \d+)`;
const SEARCH = /^find and (take|use) ([a-z]+)(?:: try (.+))?$/;
const FINDING = new RegExp(`^(take|use) ${NAME}`);
const DELIVERIES = ['(clean|heat|cool) _ with _', '(put) _ in/on _', '(move) _ to _'].map(
  (form) => new RegExp(`^${form.replaceAll('_', NAME)}$`),
);

export function writeSubgoal(subgoal: Subgoal): string {
  if ('kind' in subgoal) {
    const advice = subgoal.places.length > 0 ? `: try ${countdowns(subgoal.places).join(', ')}` : '';
    return `find and ${subgoal.verb} ${subgoal.kind}${advice}`;
  }
  const { verb, object, receptacle } = subgoal;
  if (verb === 'put' || verb === 'move') return placeCommand(verb, object, receptacle);
  return `${verb} ${object} with ${receptacle}`;
}

export function parseSubgoal(text: string): Subgoal | undefined {
  const search = SEARCH.exec(text);
  return search
    ? { verb: search[1] as Search['verb'], kind: search[2], places: placesIn(search.at(3)) }
    : parseDelivery(text);
}

function parseDelivery(text: string): Delivery | undefined {
  const match = DELIVERIES.map((form) => form.exec(text)).find(Boolean);
  return match ? { verb: match[1] as Delivery['verb'], object: match[2], receptacle: match[3] } : undefined;
}

/** Joins `shelf 3`, `shelf 2`, `shelf 1` to `shelf 3-1`. */
export function countdowns(places: string[]): string[] {
  const runs: string[] = [];
  let expected = '';
  for (const place of places) {
    const [kind, number] = place.split(' ');
    runs.push(place === expected ? `${runs.pop()!.split('-')[0]}-${number}` : place);
    expected = `${kind} ${Number(number) - 1}`;
  }
  return runs;
}

/** The reverse of `countdowns`. What is not a place is passed over. */
function placesIn(advice = ''): string[] {
  return [...advice.matchAll(/([a-z]+) (\d{1,2})(?:-(\d{1,2}))?\b/g)].flatMap(([, kind, first, last = first]) =>
    Array.from({ length: Number(first) - Number(last) + 1 }, (_, index) => `${kind} ${Number(first) - index}`),
  );
}

export function isRefusal(observation: string): boolean {
  return observation.trim() === REFUSAL;
}

/**
 * Cuts a recording after each take, clean, heat, cool, put and use that worked. A search is named after the places
 * that it went to. Steps left over form an unmet segment, named after what the task called for next.
 */
export function segmentAlfworld(trajectory: Trajectory): Segment[] {
  const segments: Segment[] = [];
  let observation = trajectory.observation;
  let steps: Step[] = [];
  for (const [index, step] of trajectory.steps.entries()) {
    const achieved = worked(step) ? achievement(step.command.trim(), steps) : undefined;
    steps.push({ ...step, finished: achieved !== undefined });
    if (!achieved && index < trajectory.steps.length - 1) continue;
    const subgoal = achieved ?? pendingSubgoal(trajectory, segments.at(-1), steps);
    segments.push({ subgoal: subgoal ? writeSubgoal(subgoal) : 'explore', observation, steps, met: !!achieved });
    observation = step.observation;
    steps = [];
  }
  return segments;
}

function worked(step: Step): boolean {
  return step.valid && !isRefusal(step.observation);
}

function placesVisited(steps: Step[]): string[] {
  return [...new Set(steps.filter(worked).flatMap((step) => /^go to (.+)/.exec(step.command.trim())?.[1] ?? []))];
}

function achievement(command: string, before: Step[]): Subgoal | undefined {
  const found = FINDING.exec(command);
  if (!found) return parseDelivery(command);
  return { verb: found[1] as Search['verb'], kind: kindOf(found[2]), places: placesVisited(before) };
}

function pendingSubgoal(trajectory: Trajectory, previous: Segment | undefined, steps: Step[]): Subgoal | undefined {
  const chore = parseChore(trajectory.task);
  if (!chore) return undefined;
  const [verb, ...words] = previous?.steps.at(-1)?.command.trim().split(' ') ?? [];
  const object = words.slice(0, 2).join(' ');
  const holdsIt = kindOf(object) === chore.object && verb !== 'put' && verb !== 'move';
  if (!holdsIt) return { verb: 'take', kind: chore.object, places: placesVisited(steps) };
  if (chore.lamp) return { verb: 'use', kind: chore.target, places: placesVisited(steps) };
  if (chore.treatment && chore.treatment !== verb) {
    return { verb: chore.treatment, object, receptacle: `${APPLIANCES[chore.treatment]} 1` };
  }
  const moves = trajectory.steps.some((step) => /^You (?:move|arrive at (?!loc ))/.test(step.observation));
  return { verb: moves ? 'move' : 'put', object, receptacle: `${chore.target} 1` };
}

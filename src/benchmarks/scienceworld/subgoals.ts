import type { Segment, Step, Trajectory } from '../../contract/episode.ts';

/** Long stretches without a gain, such as watering plants, are cut so that a sub-goal fits its step limit. */
const MAX_SEGMENT_STEPS = 10;
const MAX_EXTRA_NAMES = 4;

const REFUSAL_STARTS = [
  'No known action matches',
  'Unknown action',
  '<?ERROR',
  "I'm not sure",
  "It'?s not clear",
  "(You|That|Something) can't",
  'You must disconnect',
  'Connections must specify',
  'That (object|thing|container is empty|is already)',
  'There is only one',
];
const REFUSAL_PHRASES = [
  'is already (open|closed|activated|deactivated|connected)',
  'is not (open|closeable|move?able|edible|a container|something that can be)',
  "isn't open",
  "can't be poured",
  "there's nothing to pour",
  'does not contain any liquids',
  "aren't able to move",
  "doesn't appear to go anywhere",
];
// The phrases count only in a one-line reply: a room's description may hold any words.
const REFUSAL = new RegExp(`^(${REFUSAL_STARTS.join('|')})|^(?=[^\\n]*$).*(${REFUSAL_PHRASES.join('|')})`);

/** Whether this reply means that the command was not carried out. */
export function isRefusal(observation: string): boolean {
  return REFUSAL.test(observation.trim());
}

export const LOOK_AROUND = 'look around';
const MOVE = /^(?:go|teleport)(?: to)? (?:the )?(?:door to )?(.+)/;
const CUTTING = /^(pick up|focus on) /;
const PASSIVE = /^(look around|wait1?|inventory)$/;
const VERB = /^(pick up|put down|focus on|(go|teleport) to|look (at|in)|\S*)/;

export const verbOf = (command: string): string => VERB.exec(command)?.[0] ?? '';

/** The room that a command goes to, if it is a move. */
const destinationOf = (command: string): string | undefined => MOVE.exec(command)?.[1];

/** A move, or the opening of a door for one. */
const isTravel = (command: string): boolean => MOVE.test(command) || /^open (\S+ )*door\b/.test(command);

export const isAmbiguous = (observation: string): boolean => observation.startsWith('Ambiguous request');

/** The answer to an ambiguous request. */
export const isChoice = (command: string): boolean => /^\d+$/.test(command);

/** Mistakes and refused commands achieve nothing, so they neither cut nor name a segment. */
const counts = (step: Step): boolean => step.valid && !step.mistake;

function objectsOf(command: string): string[] {
  return command
    .slice(verbOf(command).length + 1)
    .split(/ (?:to|into|on) /)
    .map((name) => name.replace(/ (in inventory|terminal \d|anode|cathode)$/, ''));
}

/** The last achievement, the other things that it takes, and the look or wait that ends it. */
function nameSubgoal(steps: Step[]): string {
  const commands = steps.filter((step) => counts(step) && !isChoice(step.command)).map((step) => step.command);
  const last = commands.at(-1) ?? steps[steps.length - 1].command;
  const active = commands.filter((command) => !PASSIVE.test(command));
  const achievement = active.at(-1);
  if (!achievement) return last;
  const ending = last === achievement ? '' : `, then ${last}`;
  const route = active.flatMap((command) => destinationOf(command) ?? []);
  if (route.length > 0)
    return `${achievement.startsWith('teleport') ? 'teleport' : 'go'} to ${route.join(', ')}${ending}`;
  const others = [...new Set(active.flatMap(objectsOf))].filter((name) => !achievement.includes(name));
  const using = others.length > 0 ? `, using ${others.slice(0, MAX_EXTRA_NAMES).join(', ')}` : '';
  return `${achievement}${using}${ending}`;
}

/** The steps in groups that each end with one that counts: a command with the failures before it. */
function attempts(steps: Step[]): Step[][] {
  const groups: Step[][] = [[]];
  for (const step of steps) {
    groups[groups.length - 1].push(step);
    if (counts(step)) groups.push([]);
  }
  return groups.filter((group) => group.length > 0);
}

function endsSegment(step: Step, next: Step, gained: boolean, length: number, travelling: boolean): boolean {
  if (isChoice(next.command)) return false;
  // A run of moves is one segment, with the look that shows the planner where it has arrived.
  if (travelling) return step.command === LOOK_AROUND || !(isTravel(next.command) || next.command === LOOK_AROUND);
  return isTravel(next.command) || CUTTING.test(step.command) || gained || length >= MAX_SEGMENT_STEPS;
}

/** Cuts around a run of moves, and after a pick-up, a focus or a gain in score. */
export function segmentScienceworld(trajectory: Trajectory): Segment[] {
  const segments: Segment[] = [];
  const groups = attempts(trajectory.steps);
  let observation = trajectory.observation;
  let steps: Step[] = [];
  let score = 0;
  groups.forEach((group, index) => {
    steps.push(...group);
    const step = group[group.length - 1];
    const next = groups.at(index + 1)?.at(-1);
    const gained = step.score > score;
    score = step.score;
    const counted = steps.filter(counts);
    const travelling = counted.some(({ command }) => isTravel(command));
    if (next && !endsSegment(step, next, gained, counted.length, travelling)) return;
    const flagged = steps.map((each, position) => ({ ...each, finished: position === steps.length - 1 }));
    segments.push({ subgoal: nameSubgoal(steps), observation, steps: flagged });
    observation = step.observation;
    steps = [];
  });
  return segments;
}

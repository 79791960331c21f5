// Gold paths waste steps, and name things as no observation does. The expert's path is a gold path without that.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { Outcome } from '../../contract/benchmark.ts';
import type { Step } from '../../contract/episode.ts';
import { InputError } from '../../contract/errors.ts';
import { writeAtomically } from '../../io/atomic.ts';
import type { Rules, Simulator } from './simulator.ts';
import { destinationOf, isChoice, isTravel, LOOK_AROUND } from './subgoals.ts';
import type { Variation } from './tasks.ts';

/** Part of the cache's folder name, so that no build reads or overwrites another's paths. */
export const PATHS_VERSION = 1;
const MAX_REPEATED_LOOKS = 3;

const pathSchema = z.array(z.string());

/** Wordings of one command, best first. */
type Wordings = string[];

const isAmbiguous = (observation: string): boolean => observation.startsWith('Ambiguous request');

const focusedIn = (step: Step): string | undefined => /^You focus on the (.+)\.$/.exec(step.observation)?.[1];
/** The thing that a step moved, and the place that it went to. */
const movedIn = (step: Step): string[] => /^You move the (.+) to the (.+)\.$/.exec(step.observation)?.slice(1) ?? [];

/** A room shows "a dove egg", and so does a focus on it, but a reply to moving it says "the dove". */
function shownNames(steps: Step[]): Map<string, string> {
  const names = new Map<string, string>();
  steps.slice(1).forEach((step, before) => {
    const [moved] = movedIn(step);
    const focused = focusedIn(steps[before]);
    if (moved && focused && step.command === steps[before].command.replace('focus on', 'pick up'))
      names.set(moved, focused);
  });
  return names;
}

/** The command with its objects called what the agent has seen them called. */
function plainWording(step: Step, names: Map<string, string>): string {
  const { command } = step;
  const focused = focusedIn(step);
  const [moved, place] = movedIn(step);
  const thing = names.get(moved) ?? moved;
  if (focused && command.startsWith('focus on ')) return `focus on ${focused}`;
  if (thing && command.startsWith('pick up ')) return `pick up ${thing}`;
  if (thing && command.startsWith('move ')) return `move ${thing} to ${place}`;
  return command;
}

/** Drops the parts of a walk that come back to a room with nothing done or seen on the way. */
function withoutDetours(steps: Step[]): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    const room = destinationOf(step.command);
    const walkStart = kept.findLastIndex(({ command }) => !isTravel(command)) + 1;
    const visit = room ? kept.findLastIndex(({ command }) => destinationOf(command) === room) : -1;
    if (visit >= walkStart) kept.length = visit + 1;
    else kept.push(step);
  }
  return kept;
}

function tidy(gold: Step[], canTeleport: boolean): Wordings[] {
  const steps = withoutDetours(gold.filter((step) => step.valid));
  const names = shownNames(steps);
  return steps.flatMap((step, index): Wordings[] => {
    const { command } = step;
    const next = steps.at(index + 1)?.command ?? '';
    const room = destinationOf(command);
    if (room) {
      if (canTeleport && isTravel(next)) return [];
      const move = canTeleport ? `teleport to ${room}` : command;
      // Gold paths focus on things in rooms that they have not looked at.
      return next.startsWith('focus on ') ? [[move], [LOOK_AROUND]] : [[move]];
    }
    if (canTeleport && isTravel(command)) return [];
    if (command === LOOK_AROUND) {
      // A room's description is long. It is worth reading on arrival, and before a focus, which cannot be undone.
      const useful = index > 0 && (destinationOf(steps[index - 1].command) || next.startsWith('focus on '));
      return useful ? [[command]] : [];
    }
    const recent = steps.slice(Math.max(0, index - MAX_REPEATED_LOOKS), index);
    const staring = recent.filter((earlier) => earlier.command === command).length === MAX_REPEATED_LOOKS;
    if (staring && command.startsWith('look at ')) return [];
    return [isChoice(command) ? [command] : [...new Set([plainWording(step, names), command])]];
  });
}

/** Takes the first wording that the simulator understands. One that it does not costs no simulated time. */
async function say(simulator: Simulator, [command, ...others]: Wordings): Promise<Outcome & { command: string }> {
  const outcome = await simulator.step(command);
  const ambiguous = isAmbiguous(outcome.observation);
  if (others.length === 0 || (outcome.valid && !ambiguous)) return { ...outcome, command };
  if (ambiguous) await simulator.step('');
  return say(simulator, others);
}

async function play(simulator: Simulator, variation: Variation, rules: Rules, path: Wordings[]): Promise<Step[]> {
  await simulator.begin(variation, { ...rules, maxMoves: Infinity });
  const steps: Step[] = [];
  for (const wordings of path) {
    const { done, ...step } = await say(simulator, wordings);
    steps.push(step);
    if (done) break;
  }
  return steps;
}

const scoreOf = (steps: Step[]): number => steps.at(-1)?.score ?? 0;

async function findPath(simulator: Simulator, variation: Variation, rules: Rules): Promise<string[]> {
  const commands = await simulator.goldPath(variation, rules);
  const wordings = commands.map((command) => [command]);
  const gold = await play(simulator, variation, rules, wordings);
  const canTeleport = rules.simplifications.some((each) => each === 'easy' || each === 'teleportAction');
  const shorter = tidy(gold, canTeleport);
  const tidied = await play(simulator, variation, rules, shorter);
  // Plants and heat go by the clock, so a shorter path can be a worse one.
  if (scoreOf(tidied) < scoreOf(gold)) return commands;
  // Steps that were not needed stay in reserve: a circuit, for one, can take a tick longer on another run.
  const reserve = [
    ...shorter.slice(tidied.length).map((each) => each[each.length - 1]),
    ...commands.slice(gold.length),
  ];
  return [...tidied.map((step) => step.command), ...reserve];
}

/** The expert's path, from `folder` if it has been found before. */
export async function expertPath(
  simulator: Simulator,
  variation: Variation,
  rules: Rules,
  folder: string,
): Promise<string[]> {
  const file = join(folder, `${variation.name}-${variation.index}.json`);
  if (!existsSync(file)) {
    const path = await findPath(simulator, variation, rules);
    writeAtomically(file, JSON.stringify(path));
    return path;
  }
  try {
    return pathSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    throw new InputError(`The cached gold path ${file} is damaged. Delete it, and it will be found again.`);
  }
}

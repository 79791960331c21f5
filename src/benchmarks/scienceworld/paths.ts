// Gold paths waste steps, and name things as no observation does. The expert's path is a gold path without that.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readFile, writeFile } from 'atomically';
import { z } from 'zod';
import type { Outcome } from '../../contract/benchmark.ts';
import type { Step } from '../../contract/episode.ts';
import { InputError } from '../../contract/errors.ts';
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

/** The command with its objects called what the reply, and so the room's description, calls them. */
function plainWording({ command, observation }: Step): string {
  const [, focused] = /^You focus on the (.+)\.$/.exec(observation) ?? [];
  const [, moved, place] = /^You move the (.+) to the (.+)\.$/.exec(observation) ?? [];
  if (focused && command.startsWith('focus on ')) return `focus on ${focused}`;
  if (moved && command.startsWith('pick up ')) return `pick up ${moved}`;
  if (moved && command.startsWith('move ')) return `move ${moved} to ${place}`;
  return command;
}

function tidy(gold: Step[], canTeleport: boolean): Wordings[] {
  const steps = gold.filter((step) => step.valid);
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
    return [isChoice(command) ? [command] : [...new Set([plainWording(step), command])]];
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
  const tidied = await play(simulator, variation, rules, tidy(gold, canTeleport));
  // Plants and heat go by the clock, so a shorter path can be a worse one.
  return (scoreOf(tidied) >= scoreOf(gold) ? tidied : gold).map((step) => step.command);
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
    await writeFile(file, JSON.stringify(path));
    return path;
  }
  try {
    return pathSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    throw new InputError(`The cached gold path ${file} is damaged. Delete it, and it will be found again.`);
  }
}

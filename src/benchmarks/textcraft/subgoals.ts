// Cuts recorded TextCraft episodes into sub-goals.
import type { TextcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import type { Segment, Step, Trajectory } from '../../contract/episode.ts';
import { type Craft, parseCommand, type Stack } from './commands.ts';
import { FORMS, type PlanLine, planLines, subgoalText } from './form.ts';
import { paperSegments } from './paper.ts';
import { parseTask } from './tasks.ts';

export { isRefusal } from './game.ts';
export { goalOf } from './tasks.ts';

/** Consecutive gets of one item, or repeats of one craft, with the refused commands before and among them. */
interface Run {
  /** The item or the command that its accepted steps share. */
  key: string;
  /** What each accepted step made, and from what. A get has no inputs. */
  made: Craft[];
  steps: Step[];
}

const total = (stacks: Stack[]): number => stacks.reduce((sum, { count }) => sum + count, 0);

function madeBy({ command: text, observation, valid }: Step): Craft | undefined {
  const command = parseCommand(text);
  if (valid && command.kind === 'get') return { ...command, inputs: [] };
  if (!valid || command.kind !== 'craft') return undefined;
  // The game ignores the count that a command asks for. Recordings often lack their last reply.
  return { ...command, count: Number(/^Crafted (\d+) /.exec(observation)?.[1] ?? command.count) };
}

/** Refused commands at the very end serve no sub-goal that the recording shows, and are left out. */
function runsOf(steps: Step[]): Run[] {
  const runs: Run[] = [];
  let refused: Step[] = [];
  for (const step of steps) {
    const made = madeBy(step);
    if (!made) {
      refused.push({ ...step, mistake: true });
      continue;
    }
    const key = made.inputs.length === 0 ? made.item : step.command;
    if (runs.at(-1)?.key !== key) runs.push({ key, made: [], steps: [] });
    const run = runs[runs.length - 1];
    run.made.push(made);
    run.steps.push(...refused, step);
    refused = [];
  }
  return runs;
}

/** `spentLater` counts what the runs after this one use of each item. */
function planLineOf({ made }: Run, spentLater: Map<string, number>): PlanLine {
  const { item, inputs, count: perCraft } = made[0];
  const count = total(made);
  if (inputs.length === 0) return { item, count, repeats: 1 };
  // The need is what later crafts used, held to the range that gives the recorded repeats.
  const need = Math.min(count, Math.max(count - perCraft + 1, spentLater.get(item) ?? 0));
  return { item, count: need, repeats: made.length, craft: made[0] };
}

function recursiveSegments(goal: string, observation: string, steps: Step[]): Segment[] {
  const runs = runsOf(steps);
  const spent = new Map<string, number>();
  const plan = runs.toReversed().map((run) => {
    const line = planLineOf(run, spent);
    for (const { item, count } of run.made.flatMap(({ inputs }) => inputs))
      spent.set(item, (spent.get(item) ?? 0) + count);
    return line;
  });
  const lines = plan.toReversed();
  const isLost = lines.at(-1)?.item !== goal;
  return runs.map((run, index) => ({
    ...(index === 0 && { plan: planLines(FORMS.once, plan).join('\n') }),
    subgoal: subgoalText(FORMS.once, lines[index], runs.length - 1 - index),
    observation: runs[index - 1]?.steps.at(-1)?.observation ?? observation,
    steps: run.steps.map((step, place) => ({ ...step, finished: place === run.steps.length - 1 })),
    met: true,
    ...(isLost && { mistake: true }),
  }));
}

/** Both rules drop `inventory`. Throws an `InputError` when the task has no goal line. */
export function segmentTextcraft(trajectory: Trajectory, rule: TextcraftSettings['subgoals']): Segment[] {
  const listing = parseTask(trajectory.task);
  const steps = trajectory.steps.filter(({ command }) => parseCommand(command).kind !== 'inventory');
  if (steps.length === 0) return [];
  return rule === 'paper'
    ? paperSegments(listing, trajectory.observation, steps.slice(0, -1), steps.slice(-1))
    : recursiveSegments(listing.goal, trajectory.observation, steps);
}

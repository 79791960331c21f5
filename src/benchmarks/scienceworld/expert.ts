import type { DemonstrationOptions } from '../../contract/benchmark.ts';
import type { Episode, Step, Trajectory } from '../../contract/episode.ts';
import { Random } from '../../contract/random.ts';
import type { Rules, Simulator } from './simulator.ts';
import { isChoice, segmentScienceworld, verbOf } from './subgoals.ts';
import type { Variation } from './tasks.ts';

const UNKNOWN_VERBS = ['find', 'fetch', 'select', 'check', 'reach'];
const UNKNOWN_THINGS = ['it', 'the target', 'next room', 'the answer'];

/** A slip of the kind that a small model makes. The simulator refuses these without advancing its clock. */
function slip(command: string, random: Random): string {
  const verb = verbOf(command);
  const rest = command.slice(verb.length);
  return random.pick([
    `${random.pick(UNKNOWN_VERBS)}${rest}`,
    `${verb} ${random.pick(UNKNOWN_THINGS)}`,
    `${command}, then ${verb}`,
  ]);
}

async function follow(
  simulator: Simulator,
  variation: Variation,
  rules: Rules,
  script: Pick<Step, 'command' | 'mistake'>[],
): Promise<Trajectory> {
  const start = await simulator.begin(variation, rules);
  const steps: Step[] = [];
  for (const { command, mistake } of script) {
    const { done, ...outcome } = await simulator.step(command);
    // A gold path's own refused commands are not worth imitating either.
    steps.push({ command, ...outcome, ...((mistake || !outcome.valid) && { mistake: true }) });
    if (done) break;
  }
  return { ...start, steps };
}

export async function demonstrate(
  simulator: Simulator,
  variation: Variation,
  rules: Rules,
  path: string[],
  { seed, mistakeRate }: DemonstrationOptions,
): Promise<Episode> {
  const taskId = `${variation.name}:${variation.index}`;
  const random = new Random(seed, 'scienceworld mistakes', taskId);
  const script = path.flatMap((command) =>
    // Anything but a number would cancel the question that a choice answers.
    random.float() < mistakeRate && !isChoice(command)
      ? [{ command: slip(command, random), mistake: true }, { command }]
      : [{ command }],
  );
  const trajectory = await follow(simulator, variation, rules, script);
  const score = Math.max(0, trajectory.steps.at(-1)?.score ?? 0);
  return { taskId, task: trajectory.task, segments: segmentScienceworld(trajectory), score };
}

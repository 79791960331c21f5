// What is worked out from finished rollouts, with the expert's help. None of it reaches an agent under evaluation.
import type { Benchmark, Task } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import { EnvironmentFault, InputError } from '../contract/errors.ts';
import type { Experiment, Role } from '../contract/experiment.ts';
import { mean } from './numbers.ts';
import { stepsOf } from './rollouts.ts';

/** The expert's faultless episode. Undefined where there is no expert, or it cannot play this task. */
export async function expertEpisode(benchmark: Benchmark, task: Task): Promise<Episode | undefined> {
  try {
    return await benchmark.demonstrate?.(task, { seed: 0, mistakeRate: 0 });
  } catch (error) {
    if (error instanceof InputError || error instanceof EnvironmentFault) return undefined;
    throw error;
  }
}

const countedSteps = new WeakMap<Task, number | undefined>();

/** The length of that episode. Every stage is evaluated on the same tasks, so each is played only once. */
export async function expertSteps(benchmark: Benchmark, task: Task): Promise<number | undefined> {
  if (!countedSteps.has(task)) {
    const solution = await expertEpisode(benchmark, task);
    countedSteps.set(task, solution && stepsOf(solution).length);
  }
  return countedSteps.get(task);
}

/** The mean score after each step. An episode that has ended keeps its last. */
export function progressByStep(rollouts: readonly Episode[]): number[] {
  const scores = rollouts.map((rollout) => stepsOf(rollout).map(({ score }) => Math.max(0, score)));
  const longest = scores.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: longest }, (_, step) => mean(scores.map((own) => own.at(step) ?? own.at(-1) ?? 0)));
}

/**
 * A failure is the executor's if the expert meets the first sub-goal that went unmet, from the same state and within
 * the same limits. Otherwise it is the planner's: that sub-goal could not be met, or all were and that did not suffice.
 */
export async function blameFor(
  benchmark: Benchmark,
  task: Task,
  episode: Episode,
  { maxSteps, maxSubgoalSteps }: Experiment['agent'],
): Promise<Role | undefined> {
  if (episode.score >= 1 || !benchmark.follow) return undefined;
  const index = episode.segments.findIndex(({ met }) => !met);
  if (index === -1) return 'planner';
  const { subgoal, observation } = episode.segments[index];
  const before = stepsOf({ ...episode, segments: episode.segments.slice(0, index) });

  const environment = await benchmark.open(task);
  try {
    if (!environment.judge) return undefined;
    // A step with no flag was output that the environment never saw.
    for (const { command, finished } of before) if (finished !== undefined) await environment.step(command);
    const wasMet = environment.judge(subgoal);
    const moves = benchmark.follow(subgoal, observation);
    let stepsLeft = Math.min(maxSubgoalSteps, maxSteps - before.length);
    for (let move = moves.next(); !move.done && stepsLeft-- > 0;) {
      move = moves.next((await environment.step(move.value.command)).observation);
    }
    return wasMet() ? 'executor' : 'planner';
  } finally {
    await environment.close?.();
  }
}

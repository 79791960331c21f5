import type { Task } from '../contract/benchmark.ts';
import type { Rollout } from '../contract/episode.ts';
import { EnvironmentFault } from '../contract/errors.ts';
import type { Evaluation, Progress, RecordedRollout } from '../contract/journal.ts';
import { seedOf } from '../contract/random.ts';
import { runInLockstep, type Generate } from '../engine/decoding/lockstep.ts';
import type { Adapter } from '../engine/lora.ts';
import { playEpisode, type Role, type Speak } from './agent.ts';
import { mean } from './numbers.ts';
import type { Workbench } from './workbench.ts';

const CONCURRENT_EPISODES = 32;
const ATTEMPTS_AFTER_FAULTS = 3;

export interface RolloutPlan {
  /** The loop under which finished episodes are kept, so that a resumed run does not play them again. */
  scope: string;
  agent: Record<Role, Adapter>;
  tasks: readonly Task[];
  /** Agents with the same draw get the same random numbers on a task, which makes their comparison a paired one. */
  draw: number;
  label: Pick<RecordedRollout, 'stage' | 'split' | 'step'>;
  activity: string;
}

export interface Played {
  rollouts: Rollout[];
  faults: Evaluation['faults'];
}

async function playTask(bench: Workbench, plan: RolloutPlan, task: Task, generate: Generate): Promise<Rollout> {
  const { tokenizer, contexts, experiment } = bench;
  const { temperature, topP, topK, maxPlannerTokens, maxExecutorTokens } = experiment.agent;
  const calls = { planner: 0, executor: 0 };
  const speak: Speak = async (role, prompt) => {
    const { tokens, computed } = await generate(plan.agent[role], {
      prompt,
      maxTokens: role === 'planner' ? maxPlannerTokens : maxExecutorTokens,
      sampling: { temperature, topP, topK },
      seed: seedOf(experiment.seed, plan.draw, task.id, role, calls[role]++),
    });
    const ended = tokens.at(-1) === tokenizer.eos;
    return { text: tokenizer.decode(ended ? tokens.slice(0, -1) : tokens), tokens, ended, computed };
  };
  const environment = await bench.benchmark.open(task);
  try {
    return { taskId: task.id, ...(await playEpisode(environment, speak, contexts, experiment.agent)) };
  } finally {
    await environment.close?.();
  }
}

/** Plays each task once. Only a broken environment earns a second attempt, with the same random numbers. */
export async function rollOut(bench: Workbench, plan: RolloutPlan): Promise<Played> {
  const { journal, benchmark, decoder, checkpoints } = bench;
  const { tasks, label, activity } = plan;
  const outcomes = checkpoints.keep(plan.scope, `rollouts ${label.step}`, () => new Map<number, Rollout | string>());
  const stage: Progress['stage'] = label.stage === 'untrained' ? 'setup' : label.stage;
  const report = (): void => {
    journal.progress({ stage, activity, done: outcomes.size, total: tasks.length });
  };
  const play = async (index: number, generate: Generate): Promise<void> => {
    for (let attempt = 1; !outcomes.has(index); attempt++) {
      try {
        const rollout = await playTask(bench, plan, tasks[index], generate);
        outcomes.set(index, rollout);
        journal.rollout({ ...rollout, ...label });
      } catch (error) {
        if (!(error instanceof EnvironmentFault)) throw error;
        if (attempt === ATTEMPTS_AFTER_FAULTS) outcomes.set(index, error.message);
      }
    }
    report();
  };

  report();
  const jobs = tasks.map((_, index) => (generate: Generate) => play(index, generate));
  await runInLockstep(decoder, jobs, Math.min(CONCURRENT_EPISODES, benchmark.concurrency ?? Infinity));
  decoder.release();

  const played: Played = { rollouts: [], faults: [] };
  tasks.forEach((task, index) => {
    const outcome = outcomes.get(index) ?? '';
    if (typeof outcome === 'string') played.faults.push({ taskId: task.id, message: outcome });
    else played.rollouts.push(outcome);
  });
  if (played.rollouts.length === 0 && played.faults.length > 0) {
    throw new EnvironmentFault(`The environment broke on every task. The first fault: ${played.faults[0].message}`);
  }
  return played;
}

/** Performance is from 0 to 100, over all episodes, those that scored nothing included. */
export function measure(rollouts: readonly Rollout[]): { performance: number; invalidRate: number; loopRate: number } {
  const steps = rollouts.flatMap(({ segments }) => segments.flatMap((segment) => segment.steps));
  return {
    performance: 100 * mean(rollouts.map(({ score }) => score)),
    invalidRate: mean(steps.map(({ valid }) => Number(!valid))),
    loopRate: mean(steps.map(({ looping }) => Number(looping ?? false))),
  };
}

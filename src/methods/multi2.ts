// Multi²: a planner trained by SFT, and an executor trained by SFT, then offline RL, then online RL.
// docs/method.md lists where this departs from the paper.
import type { Split, Task } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { AgentStage } from '../contract/experiment.ts';
import { Checkpoints } from './checkpoints.ts';
import { evaluate, type EvaluationRequest } from './evaluation.ts';
import { trainOffline } from './offline.ts';
import { trainOnline } from './online.ts';
import { Reinforcement } from './reinforcement.ts';
import { requireSoundSteps, trainPlanner, warmUpExecutor } from './sft.ts';
import { Workbench, type Job } from './workbench.ts';

/** Runs what the journal's checkpoint has not yet done. */
export async function runMulti2({
  demonstrations,
  ...job
}: Job & { demonstrations: readonly Episode[] }): Promise<void> {
  const { stages, splits, checkpoint, ...limits } = job.experiment.evaluation;
  const tasksOf = async (split: Split, limit = Infinity): Promise<Task[]> => {
    const tasks = await job.benchmark.tasks(split);
    if (tasks.length === 0) throw new InputError(`The benchmark has no task in its ${split} split.`);
    return tasks.slice(0, limit);
  };
  // All that the run will need is asked for now, so that nothing is found missing after hours of training.
  const [training, validation] = [await tasksOf('train'), await tasksOf('validation', limits.validationTasks)];
  const tests = new Map<Split, Task[]>();
  for (const split of splits) tests.set(split, await tasksOf(split, limits.tasks));
  requireSoundSteps(demonstrations);

  const bench = new Workbench(job, new Checkpoints(job.journal, true));
  const rl = new Reinforcement(bench, demonstrations, validation);
  const test = async (stage: AgentStage): Promise<void> => {
    for (const [split, tasks] of stages.includes(stage) ? tests : [])
      await evaluate(bench, { stage, checkpoint, split, tasks });
  };

  await test('untrained');
  await trainPlanner(bench, demonstrations);
  await warmUpExecutor(bench, demonstrations);
  await test('warmup');
  await trainOffline(rl);
  await test('offline');
  await trainOnline(rl, training);
  await test('online');
}

/** Evaluates an agent from the adapters that a run has published. */
export function evaluateTrained(job: Job, request: EvaluationRequest): Promise<void> {
  return evaluate(new Workbench(job, new Checkpoints(job.journal, false)), request);
}

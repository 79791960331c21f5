// GRPO on one flat policy: no critic, and each rollout is judged against the others of its task.
import type { Task } from '../contract/benchmark.ts';
import type { Rollout } from '../contract/episode.ts';
import type { Adapter } from '../engine/lora.ts';
import { adapterNames } from './adapters.ts';
import { epochs } from './batches.ts';
import { Learner } from './learner.ts';
import { groupAdvantages, grpoLoss, type Sampled } from './objectives.ts';
import { playRound } from './online.ts';
import { Reference } from './reference.ts';
import type { Validation } from './validation.ts';
import type { Workbench } from './workbench.ts';

/** Each rollout's actions, with their advantage and the log-probabilities under which they were sampled. */
async function judgeRound(
  { contexts, decoder }: Workbench,
  policy: Adapter,
  rollouts: Rollout[],
): Promise<Sampled[][]> {
  const advantages = groupAdvantages(rollouts);
  const judged: Sampled[][] = [];
  for (const [index, { segments }] of rollouts.entries()) {
    const turns = contexts.turns(segments[0]);
    const readings = await decoder.readAfresh(policy, turns, () => true);
    judged.push(
      turns.map((turn, step) => ({ ...turn, advantage: advantages[index], before: readings[step].logprobs })),
    );
  }
  return judged;
}

export async function trainGrpo(
  bench: Workbench,
  validation: Validation,
  trainingTasks: readonly Task[],
): Promise<void> {
  const { checkpoints, experiment, decoder } = bench;
  const { grpo, seed } = experiment;
  const { rounds, updatesPerRound, learningRate } = experiment.online;
  const start = await bench.agent('warmup');
  const tasks = epochs(trainingTasks, seed, 'online tasks')(0, rounds * grpo.tasksPerRound);
  const inputs = [start, grpo, rounds, updatesPerRound, learningRate, tasks, validation.tasks];

  await bench.shared('online', { inputs, adapters: adapterNames(experiment, 'online') }, async () => {
    const learner = new Learner(bench, 'online', rounds * updatesPerRound, start);
    const reference = new Reference(decoder, start.executor);
    const held = checkpoints.keep('online', 'round', () => ({ episodes: [] as Sampled[][] }));
    // A resumed stage has had its first point, and must not add one at the step where it resumes.
    if (learner.steps === 0) await validation.check('online', learner);
    await checkpoints.repeat('online rounds', rounds, async (round) => {
      const groups = tasks
        .slice(round * grpo.tasksPerRound, (round + 1) * grpo.tasksPerRound)
        .flatMap((task) => Array<Task>(grpo.groupSize).fill(task));
      await playRound(bench, learner, { round, tasks: groups }, async (rollouts) => {
        held.episodes = await judgeRound(bench, learner.agent.executor, rollouts);
      });
      // The round's updates pass over each of its rollouts at least once.
      const count = Math.ceil(held.episodes.length / updatesPerRound);
      const batches = epochs(held.episodes, seed, 'grpo', round);
      await checkpoints.repeat(`online updates ${round}`, updatesPerRound, async (update) => {
        const episodes = batches(update * count, count);
        const actions = episodes.flat();
        const now = await decoder.readAfresh(learner.agent.executor, actions, () => true);
        const { terms, clippedShare } = grpoLoss(actions, now, await reference.read(episodes, (own) => own), grpo);
        await learner.update({ executor: terms }, { clippedShare });
      });
      await validation.check('online', learner);
    });
    await validation.finish('online', learner);
  });
}

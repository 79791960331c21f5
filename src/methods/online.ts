import type { Task } from '../contract/benchmark.ts';
import { Random } from '../contract/random.ts';
import type { Adapter } from '../engine/lora.ts';
import { epochs } from './batches.ts';
import { executorName } from './evaluation.ts';
import { Learner } from './learner.ts';
import { onlineLoss } from './objectives.ts';
import type { Reinforcement } from './reinforcement.ts';
import { rewardSegments, type RewardedSegment } from './rewards.ts';
import { measure, rollOut } from './rollouts.ts';
import { readTransitions } from './transitions.ts';

async function update(
  rl: Reinforcement,
  learner: Learner,
  reference: Adapter,
  segments: readonly RewardedSegment[],
): Promise<void> {
  const { contexts, trainer, experiment } = rl.bench;
  const turns = segments.flatMap((segment) => contexts.executorTurns(segment));
  const transitions = await readTransitions(rl.bench, learner.adapter, segments);
  const { actions, metrics } = await rl.judge(turns, transitions, 1 / experiment.online.alpha);
  const anchors = (await trainer.read(reference, turns)).map(({ features }) => features);
  await learner.update(onlineLoss(actions, anchors, experiment.online), metrics);
}

/** Rounds of rollouts with the planner frozen, then updates on a mix of them and the demonstrations. */
export function trainOnline(rl: Reinforcement, trainingTasks: readonly Task[]): Promise<void> {
  const { bench } = rl;
  const { checkpoints, experiment } = bench;
  const { rounds, episodesPerRound, updatesPerRound, batchSize, bufferSegments, offlineShare } = experiment.online;
  const offlineCount = Math.round(batchSize * offlineShare);
  return checkpoints.once('online', async () => {
    const planner = await bench.published('planner');
    const reference = await bench.published(executorName('offline', experiment.evaluation.checkpoint));
    const learner = new Learner(bench, 'online', rounds * updatesPerRound, reference);
    const buffer = checkpoints.keep('online', 'buffer', () => ({ segments: [] as RewardedSegment[] }));
    const [tasks, offlineData] = [epochs(trainingTasks, experiment.seed, 'online tasks'), rl.offlineData('online')];

    await checkpoints.repeat('online rounds', rounds, async (round) => {
      const scope = `online rollouts ${round}`;
      await checkpoints.once(scope, async () => {
        const { rollouts } = await rollOut(bench, {
          scope,
          agent: { planner, executor: learner.adapter },
          tasks: tasks(round * episodesPerRound, episodesPerRound),
          draw: round + 1,
          label: { stage: 'online', split: 'train', step: learner.steps },
          activity: `Rolling out, round ${round + 1} of ${rounds}`,
        });
        const fresh = rollouts.flatMap((rollout) => rewardSegments(rollout, experiment.reward));
        buffer.segments = [...buffer.segments, ...fresh].slice(-bufferSegments);
        learner.log({ rolloutPerformance: measure(rollouts).performance });
      });
      await checkpoints.repeat(`online updates ${round}`, updatesPerRound, () => {
        const random = new Random(experiment.seed, 'online batch', learner.steps);
        const own = Array.from({ length: batchSize - offlineCount }, () => random.pick(buffer.segments));
        return update(rl, learner, reference, [...own, ...offlineData(learner.steps * offlineCount, offlineCount)]);
      });
      await rl.validate('online', learner);
    });
    await rl.finish('online', learner);
  });
}

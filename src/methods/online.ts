import type { Task } from '../contract/benchmark.ts';
import type { Rollout } from '../contract/episode.ts';
import type { Role } from '../contract/experiment.ts';
import { Random } from '../contract/random.ts';
import { tunedPlayer } from './agent.ts';
import { epochs } from './batches.ts';
import type { Learner } from './learner.ts';
import { onlineLoss } from './objectives.ts';
import type { Pupil } from './pupil.ts';
import { Reference } from './reference.ts';
import type { Lesson, Reinforcement } from './reinforcement.ts';
import type { RewardedSegment } from './rewards.ts';
import { measure, rollOut, stepsOf } from './rollouts.ts';
import { readTransitions } from './transitions.ts';
import type { Workbench } from './workbench.ts';

/** A round's rollouts on training tasks, by the agent as it stands. `take` gets them once, however often a run resumes. */
export function playRound(
  bench: Workbench,
  learner: Learner,
  { round, tasks }: { round: number; tasks: readonly Task[] },
  take: (rollouts: Rollout[]) => void | Promise<void>,
): Promise<void> {
  const scope = `online rollouts ${round}`;
  return bench.checkpoints.once(scope, async () => {
    const { rollouts } = await rollOut(bench, {
      scope,
      player: tunedPlayer(bench, learner.agent),
      tasks,
      draw: round + 1,
      label: { stage: 'online', split: 'train', step: learner.steps },
      progress: { stage: 'online', activity: `Rolling out, round ${round + 1} of ${bench.experiment.online.rounds}` },
    });
    await take(rollouts);
    learner.log({
      rolloutPerformance: measure(rollouts).performance,
      environmentSteps: rollouts.flatMap(stepsOf).length,
    });
  });
}

async function lessonOf(
  rl: Reinforcement,
  learner: Learner,
  pupil: Pupil,
  reference: Reference,
  buffer: readonly RewardedSegment[],
): Promise<Lesson> {
  const { contexts, experiment } = rl.bench;
  const { online, seed } = experiment;
  const count = rl.batchSize('online', pupil.role);
  const offlineCount = Math.round(count * online.offlineShare);
  const random = new Random(seed, 'online batch', learner.steps);
  const rows = [
    ...Array.from({ length: count - offlineCount }, () => random.pick(buffer)),
    // Copies, so that the reference keeps readings for the buffer alone, which is bounded.
    ...pupil
      .offlineData('online')(learner.steps * offlineCount, offlineCount)
      .map((row) => ({ ...row })),
  ];
  const turns = rows.flatMap((row) => contexts.turns(row));
  const transitions = await readTransitions(rl.bench, learner.agent[pupil.role], rows);
  const { actions, metrics } = await pupil.judge(turns, transitions, 1 / online.alpha);
  const anchors = (await reference.read(rows, (row) => contexts.turns(row))).map(({ features }) => features);
  return { terms: onlineLoss(actions, anchors, online), metrics };
}

/** Rounds of rollouts, then updates on a mix of them and the offline data. */
export async function trainOnline(rl: Reinforcement, trainingTasks: readonly Task[]): Promise<void> {
  const { bench, corpus } = rl;
  const { checkpoints, experiment } = bench;
  const { rounds, episodesPerRound, updatesPerRound, bufferSegments } = experiment.online;
  const tasks = epochs(trainingTasks, experiment.seed, 'online tasks');
  const start = await bench.agent('offline');
  const references = {
    planner: new Reference(bench.decoder, start.planner),
    executor: new Reference(bench.decoder, start.executor),
  };
  const pupils = rl.pupilsOf('online');
  const plan = { start, updates: rounds * updatesPerRound, more: tasks(0, rounds * episodesPerRound) };

  await rl.stage('online', plan, (learner) => {
    const buffers = checkpoints.keep<Record<Role, RewardedSegment[]>>('online', 'buffers', () => ({
      planner: [],
      executor: [],
    }));
    const store = (rollouts: Rollout[]): void => {
      for (const { role } of pupils)
        buffers[role] = [...buffers[role], ...corpus.rowsOf(role, rollouts)].slice(-bufferSegments);
    };
    return checkpoints.repeat('online rounds', rounds, async (round) => {
      if (pupils.length > 0) {
        await playRound(bench, learner, { round, tasks: tasks(round * episodesPerRound, episodesPerRound) }, store);
      }
      await checkpoints.repeat(`online updates ${round}`, updatesPerRound, () =>
        rl.update('online', learner, (pupil) =>
          lessonOf(rl, learner, pupil, references[pupil.role], buffers[pupil.role]),
        ),
      );
      await rl.validate('online', learner);
    });
  });
}

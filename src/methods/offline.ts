import { seedOf } from '../contract/random.ts';
import type { Reading } from '../engine/decoding/decoder.ts';
import { UNTRUNCATED } from '../engine/decoding/sampling.ts';
import { compareSequences } from '../engine/packing.ts';
import type { Turn } from '../engine/trainer.ts';
import type { Learner } from './learner.ts';
import { sum } from './numbers.ts';
import { offlineLoss } from './objectives.ts';
import type { Pupil } from './pupil.ts';
import type { Lesson, Reinforcement } from './reinforcement.ts';
import type { RewardedSegment } from './rewards.ts';
import { lastFeatures, transitionsOf } from './transitions.ts';

interface Batch {
  rows: RewardedSegment[];
  turns: Turn[];
  /** The â that differ from their action a, which is `turns[source]`. Where â = a the policy-anchored term is zero. */
  sampled: (Turn & { source: number })[];
  /** Of the turns, and then of the sampled actions. */
  readings: Reading[];
}

async function drawBatch(rl: Reinforcement, learner: Learner, pupil: Pupil): Promise<Batch> {
  const { experiment, contexts, decoder } = rl.bench;
  const { offline, agent, seed } = experiment;
  const count = rl.batchSize('offline', pupil.role);
  const rows = pupil.offlineData('offline')(learner.steps * count, count);
  const turns = rows.flatMap((row) => contexts.turns(row));
  const requests = (offline.lambda > 0 ? turns : []).map(({ prompt }, index) => ({
    prompt,
    maxTokens: pupil.role === 'planner' ? agent.maxPlannerTokens : agent.maxExecutorTokens,
    sampling: UNTRUNCATED,
    seed: seedOf(seed, 'alternative', learner.steps, index),
  }));
  // One pass serves the critic and the sampling: while â follows a, its tokens are found in the cache.
  const adapter = learner.agent[pupil.role];
  decoder.release();
  const readings = await decoder.read(adapter, turns);
  const sampled = (await decoder.generate(adapter, requests))
    .map(({ tokens }, source) => ({ prompt: turns[source].prompt, output: tokens, source }))
    .filter(({ output, source }) => compareSequences(output, turns[source].output) !== 0);
  readings.push(...(await decoder.read(adapter, sampled, () => true)));
  decoder.release();
  return { rows, turns, sampled, readings };
}

async function lessonOf(rl: Reinforcement, pupil: Pupil, { rows, turns, sampled, readings }: Batch): Promise<Lesson> {
  const { experiment } = rl.bench;
  const { actions, metrics } = await pupil.judge(turns, transitionsOf(rows, readings), experiment.offline.beta);
  const q = await pupil.q(readings.map(lastFeatures));
  const alternatives = sampled.map((turn, index) => ({
    ...turn,
    gain: q[turns.length + index] - q[turn.source],
    logprob: sum(readings[turns.length + index].logprobs),
  }));
  const terms = offlineLoss(actions, alternatives, experiment.offline);
  return { terms, metrics: { ...metrics, anchoredShare: (terms.length - turns.length) / turns.length } };
}

export async function updateOffline(rl: Reinforcement, learner: Learner): Promise<void> {
  // Sampling may pause the run, so all of it comes before any critic changes.
  const batches = new Map<Pupil, Batch>();
  for (const pupil of rl.pupilsOf('offline')) batches.set(pupil, await drawBatch(rl, learner, pupil));
  await rl.update('offline', learner, (pupil) => lessonOf(rl, pupil, batches.get(pupil) as Batch));
}

/** Advantage-weighted imitation of the demonstrations, mistakes included, with the policy-anchored term. */
export async function trainOffline(rl: Reinforcement): Promise<void> {
  const { bench } = rl;
  const { updates, validateEvery } = bench.experiment.offline;
  await rl.stage('offline', { start: await bench.agent('warmup'), updates }, (learner) =>
    bench.checkpoints.repeat('offline updates', updates, async (step) => {
      if (step % validateEvery === 0) await rl.validate('offline', learner);
      await updateOffline(rl, learner);
    }),
  );
}

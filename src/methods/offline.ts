import { seedOf } from '../contract/random.ts';
import { UNTRUNCATED } from '../engine/decoding/sampling.ts';
import { compareSequences } from '../engine/packing.ts';
import { executorName } from './evaluation.ts';
import { Learner } from './learner.ts';
import { sum } from './numbers.ts';
import { offlineLoss } from './objectives.ts';
import type { Reinforcement } from './reinforcement.ts';
import type { RewardedSegment } from './rewards.ts';
import { lastFeatures, transitionsOf } from './transitions.ts';

async function update(rl: Reinforcement, learner: Learner, segments: readonly RewardedSegment[]): Promise<void> {
  const { experiment, contexts, decoder, trainer } = rl.bench;
  const { offline, agent, seed } = experiment;
  const turns = segments.flatMap((segment) => contexts.executorTurns(segment));

  // â is drawn afresh for each action a. Where â = a the policy-anchored term is zero, so only the others go on.
  const requests = (offline.lambda > 0 ? turns : []).map(({ prompt }, index) => ({
    prompt,
    maxTokens: agent.maxExecutorTokens,
    sampling: UNTRUNCATED,
    seed: seedOf(seed, 'alternative', learner.steps, index),
  }));
  const sampled = (await decoder.generate(learner.adapter, requests))
    .map(({ tokens }, source) => ({ prompt: turns[source].prompt, output: tokens, source }))
    .filter(({ output, source }) => compareSequences(output, turns[source].output) !== 0);
  decoder.release();

  const readings = await trainer.read(learner.adapter, [...turns, ...sampled], (index) => index >= turns.length);
  const { actions, metrics } = await rl.judge(turns, transitionsOf(segments, readings), offline.beta);
  const q = await rl.q(readings.map(lastFeatures));
  const alternatives = sampled.map((turn, index) => ({
    ...turn,
    gain: q[turns.length + index] - q[turn.source],
    logprob: sum(readings[turns.length + index].logprobs),
  }));
  const terms = offlineLoss(actions, alternatives, offline);
  await learner.update(terms, { ...metrics, anchoredShare: (terms.length - turns.length) / turns.length });
}

/** Advantage-weighted imitation of the demonstrations, mistakes included, with the policy-anchored term. */
export function trainOffline(rl: Reinforcement): Promise<void> {
  const { bench } = rl;
  const { updates, batchSize, validateEvery } = bench.experiment.offline;
  return bench.checkpoints.once('offline', async () => {
    const start = await bench.published(executorName('warmup', 'last'));
    await rl.fitCritic(start);
    const learner = new Learner(bench, 'offline', updates, start);
    const batches = rl.offlineData('offline');
    await bench.checkpoints.repeat('offline updates', updates, async (step) => {
      if (step % validateEvery === 0) await rl.validate('offline', learner);
      await update(rl, learner, batches(step * batchSize, batchSize));
    });
    await rl.finish('offline', learner);
  });
}

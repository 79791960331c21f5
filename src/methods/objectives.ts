// The actor's losses, in the paper's names. A term is −weight · log π(output), where log π sums over the output's tokens,
// and each loss is divided by its batch's number of action tokens.
import type { Experiment } from '../contract/experiment.ts';
import type { Reading } from '../engine/decoding/decoder.ts';
import type { LossTerm, Turn } from '../engine/trainer.ts';
import { mean, sum } from './numbers.ts';

const MAX_WEIGHT = 20;
/** A sampled action less likely than this is pushed down no further: its log-probability has no floor. */
const IMPROBABLE = Math.log(0.01);

/** An action a of the batch, with A(o, a) = Q − V from the critic. */
export interface Judged extends Turn {
  advantage: number;
}

/** An action â drawn from the policy at the observation of an action a, and different from it. */
export interface Alternative extends Turn {
  /** Q(o, â) − Q(o, a) */
  gain: number;
  logprob: number;
}

const actionTokens = (turns: readonly Turn[]): number => sum(turns.map(({ output }) => output.length));

/** exp(scale · A), capped before the exponential can overflow. */
export function advantageWeight(advantage: number, scale: number): number {
  return Math.exp(Math.min(scale * advantage, Math.log(MAX_WEIGHT)));
}

/** −log π(a) */
export function imitationLoss(turns: readonly Turn[]): LossTerm[] {
  const tokens = actionTokens(turns);
  return turns.map((turn) => ({ ...turn, weight: 1 / tokens }));
}

/** −exp(β A(o, a)) log π(a) − λ clip(Q(o, â) − Q(o, a), ±1/λ) log π(â) */
export function offlineLoss(
  actions: readonly Judged[],
  alternatives: readonly Alternative[],
  { beta, lambda }: Pick<Experiment['offline'], 'beta' | 'lambda'>,
): LossTerm[] {
  const tokens = actionTokens(actions);
  const weighted = actions.map((action) => ({ ...action, weight: advantageWeight(action.advantage, beta) / tokens }));
  const anchored = alternatives
    .filter(({ gain, logprob }) => gain > 0 || logprob > IMPROBABLE)
    .map((action) => ({ ...action, weight: Math.max(-1, Math.min(1, lambda * action.gain)) / tokens }));
  return [...weighted, ...anchored];
}

/** −exp(A(o, a) / α) log π(a) + η KL(π ‖ π_offline). `reference` holds each action's features under π_offline. */
export function onlineLoss(
  actions: readonly Judged[],
  reference: readonly (readonly Float32Array[])[],
  { alpha, eta }: Pick<Experiment['online'], 'alpha' | 'eta'>,
): LossTerm[] {
  const tokens = actionTokens(actions);
  return actions.map((action, index) => ({
    ...action,
    weight: advantageWeight(action.advantage, 1 / alpha) / tokens,
    anchor: { weight: eta / tokens, features: reference[index] },
  }));
}

/** (return − group mean) / group deviation, where a group is the rollouts of one task; 0 if its returns are equal. */
export function groupAdvantages(rollouts: readonly { taskId: string; score: number }[]): number[] {
  return rollouts.map(({ taskId, score }) => {
    const group = rollouts.filter((other) => other.taskId === taskId).map((other) => other.score);
    if (group.every((other) => other === score)) return 0;
    const centre = mean(group);
    return (score - centre) / Math.sqrt(mean(group.map((other) => (other - centre) ** 2)));
  });
}

/** An action of a GRPO round, with its tokens' log-probabilities when it was sampled. */
export interface Sampled extends Judged {
  before: readonly number[];
}

/**
 * −min(ρ A, clip(ρ, 1 ± ε) A) + β KL(π ‖ π_start) at each token, where ρ = π / π_old. Its gradient is that of
 * −ρ A log π with ρ held fixed, and nothing where the clip binds.
 */
export function grpoLoss(
  actions: readonly Sampled[],
  now: readonly Reading[],
  reference: readonly Reading[],
  { clip, kl }: Pick<Experiment['grpo'], 'clip' | 'kl'>,
): { terms: LossTerm[]; clippedShare: number } {
  const tokens = actionTokens(actions);
  let clipped = 0;
  const terms = actions.map(({ prompt, output, advantage, before }, index) => ({
    prompt,
    output,
    weight: now[index].logprobs.map((logprob, token) => {
      const ratio = Math.exp(logprob - before[token]);
      const binds = (ratio - 1) * Math.sign(advantage) > clip;
      clipped += Number(binds);
      return binds ? 0 : (ratio * advantage) / tokens;
    }),
    anchor: { weight: kl / tokens, features: reference[index].features },
  }));
  return { terms, clippedShare: clipped / tokens };
}

// The actor's losses, in the paper's names. A term is −weight · log π(output), where log π sums over the output's tokens,
// and each loss is divided by its batch's number of action tokens.
import type { Experiment } from '../contract/experiment.ts';
import type { LossTerm, Turn } from '../engine/trainer.ts';
import { sum } from './numbers.ts';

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

import { agentStageSchema } from '../contract/experiment.ts';
import type { Evaluation } from '../contract/journal.ts';
import type { Interval, Result } from '../contract/run.ts';
import { mean, meanInterval, pairedDifference } from './statistics.ts';

function inPoints([low, high]: Interval): Interval {
  return [100 * low, 100 * high];
}

function changeFromWarmup(evaluation: Evaluation, evaluations: Evaluation[]): Result['change'] {
  const warmup = evaluations.find(
    ({ stage, split, benchmarkVersion }) =>
      stage === 'warmup' && split === evaluation.split && benchmarkVersion === evaluation.benchmarkVersion,
  );
  if (!warmup || evaluation.stage === 'warmup') return null;
  const before = new Map(warmup.scores.map(({ taskId, score }) => [taskId, score]));
  const pairs = evaluation.scores.flatMap(({ taskId, score }): [number, number][] => {
    const earlier = before.get(taskId);
    return earlier === undefined ? [] : [[earlier, score]];
  });
  if (pairs.length === 0) return null;
  const { difference, interval } = pairedDifference(pairs);
  return { difference: 100 * difference, interval: inPoints(interval), tasks: pairs.length };
}

/** The result table, in the order of the stages. */
export function resultsOf(evaluations: Evaluation[]): Result[] {
  const order = ({ stage }: Evaluation): number => agentStageSchema.options.indexOf(stage);
  return evaluations
    .toSorted((a, b) => order(a) - order(b))
    .map((evaluation) => {
      const scores = evaluation.scores.map(({ score }) => score);
      const played = scores.length > 0;
      return {
        stage: evaluation.stage,
        split: evaluation.split,
        checkpoint: evaluation.checkpoint,
        episodes: scores.length,
        performance: played ? mean(scores.map((score) => 100 * score)) : null,
        interval: played ? inPoints(meanInterval(scores)) : null,
        change: changeFromWarmup(evaluation, evaluations),
        tokens: evaluation.tokens,
        computedTokens: evaluation.computedTokens,
        invalidRate: evaluation.invalidRate,
        loopRate: evaluation.loopRate,
        truncatedCalls: evaluation.truncatedCalls,
        faults: evaluation.faults.length,
        benchmarkVersion: evaluation.benchmarkVersion,
      };
    });
}

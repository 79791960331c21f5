import { expect, test } from 'vitest';
import { Random } from '../../src/contract/random.ts';
import { resultsOf } from '../../src/reports/results.ts';
import { meanInterval, pairedDifference } from '../../src/reports/statistics.ts';
import { evaluationOf } from '../support/runs.ts';

const wins = (won: number, count: number) => Array.from({ length: count }, (_, index) => Number(index < won));

// The worked examples of Newcombe (1998), "Two-sided confidence intervals for the single proportion".
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])('%i of %i has the Wilson interval', (won, count, low, high) => {
  expect(meanInterval(wins(won, count))).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test('the bootstrap is near the normal interval, whatever the order of the scores', () => {
  const scores = Array.from({ length: 200 }, (_, index) => index / 199);
  const radius = 1.96 * Math.sqrt(1 / 12 / 200);
  expect(meanInterval(scores)).toEqual([expect.closeTo(0.5 - radius, 2), expect.closeTo(0.5 + radius, 2)]);
  expect(meanInterval(scores.toReversed())).toEqual(meanInterval(scores));
});

test('the paired interval covers the true difference about 95 times in 100', () => {
  const random = new Random('coverage');
  const pair = (draw: number): [number, number] => (draw < 0.15 ? [0, 1] : draw < 0.2 ? [1, 0] : [1, 1]);
  const covered = Array.from({ length: 2000 }, () => {
    const [low, high] = pairedDifference(Array.from({ length: 100 }, () => pair(random.float()))).interval;
    return low <= 0.1 && 0.1 <= high;
  }).filter(Boolean).length;
  expect(covered / 2000).toBeGreaterThan(0.93);
  expect(covered / 2000).toBeLessThan(0.975);
});

test('agents that agree on every task are not claimed to be certainly equal', () => {
  const { difference, interval } = pairedDifference([
    [1, 1],
    [0, 0],
  ]);
  expect(difference).toBe(0);
  expect(interval[1]).toBeGreaterThan(0.5);
});

test('the change pairs tasks by id, and leaves out those that one agent lacks', () => {
  const scores = [
    { taskId: 'task-2', score: 1 },
    { taskId: 'task-0', score: 1 },
    { taskId: 'new', score: 0 },
  ];
  const faults = [{ taskId: 'task-1', message: 'broke' }];
  const [warmup, online] = resultsOf([
    evaluationOf('online', [], { scores, faults }),
    evaluationOf('warmup', [1, 0, 0, 0]),
  ]);
  expect(warmup).toMatchObject({ stage: 'warmup', episodes: 4, performance: 25, change: null });
  expect(online).toMatchObject({ episodes: 3, faults: 1, change: { difference: 50, tasks: 2 } });
});

test('there is no change across splits or benchmark versions, and no performance without episodes', () => {
  const results = resultsOf([
    evaluationOf('warmup', [1]),
    evaluationOf('offline', [1], { split: 'ood' }),
    evaluationOf('offline', [1], { benchmarkVersion: '2' }),
    evaluationOf('online', []),
  ]);
  expect(results.map(({ change }) => change)).toEqual([null, null, null, null]);
  expect(results[3]).toMatchObject({ episodes: 0, performance: null, interval: null });
});

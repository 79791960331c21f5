import { expect, test } from 'vitest';
import { experimentSchema } from '../../src/contract/experiment.ts';
import type { MetricRow } from '../../src/contract/journal.ts';
import { formatMeasure } from '../../src/renderer/format.ts';
import { parseRoute, runLink } from '../../src/renderer/routes.ts';
import { extendCurves, learningCurve, NO_CURVES } from '../../src/renderer/screens/run/curves.ts';
import { groupSettings } from '../../src/renderer/screens/run/settings.ts';

const page = (rows: MetricRow[], reset = false) => ({ rows, reset, cursor: 'next' });
const loss = (step: number, value: number): MetricRow => ({ stage: 'planner', step, values: { loss: value } });
const validation = (stage: MetricRow['stage'], step: number, validationPerformance: number): MetricRow => ({
  stage,
  step,
  values: { validationPerformance },
});

test('pages extend the curves, and a resume replaces them', () => {
  const first = extendCurves(NO_CURVES, page([loss(1, 3), loss(2, 2)]));
  expect(extendCurves(first, page([loss(3, 1)])).stages.planner?.loss).toEqual({ x: [1, 2, 3], y: [3, 2, 1] });
  expect(extendCurves(first, page([loss(1, 4)], true)).stages.planner?.loss).toEqual({ x: [1], y: [4] });
  expect(first.stages.planner?.loss).toEqual({ x: [1, 2], y: [3, 2] });
});

test('the online curve goes on from the end of the offline one', () => {
  const rows = [validation('offline', 0, 50), validation('offline', 20, 60), validation('online', 8, 70)];
  expect(learningCurve(extendCurves(NO_CURVES, page(rows)), 20)).toEqual({
    offline: { x: [0, 20], y: [50, 60] },
    online: { x: [20, 28], y: [60, 70] },
  });
});

test('a link keeps any run id and filter', () => {
  const [runId, choices] = ['a/b?c#d', { split: 'my tasks?&=%.jsonl' }];
  expect(parseRoute(runLink(runId, 'episodes', choices))).toEqual({ screen: 'run', runId, tab: 'episodes', choices });
});

test.each(['', '#/', '#/log', '#/constructor?run=1', '#%'])('the address "%s" leads home', (hash) => {
  expect(parseRoute(hash)).toEqual({ screen: 'home' });
});

test("settings carry their schema's help, the benchmark's included", () => {
  const settings = groupSettings(experimentSchema.parse({ lora: { rank: 8 } })).flatMap(([, group]) => group);
  expect(settings).toContainEqual({ path: 'lora.rank', value: '8', help: expect.stringContaining('Rank') });
  expect(settings.filter(({ path, help }) => !help && path !== 'benchmark.name')).toEqual([]);
});

test('a measure keeps three digits at any size', () => {
  expect([0, -0.5, 1.2345e-5, 0.012345, 1234.5].map(formatMeasure)).toEqual([
    '0',
    '-0.5',
    '1.23e-5',
    '0.0123',
    '1,235',
  ]);
});

import { expect, test } from 'vitest';
import { experimentSchema } from '../../src/contract/experiment.ts';
import { fileLink, parseRoute, runLink } from '../../src/contract/routes.ts';
import type { RunSummary } from '../../src/contract/run.ts';
import { departuresOf } from '../../src/contract/settings.ts';
import { formatMeasure } from '../../src/renderer/format.ts';
import { linesOf, meanCurve } from '../../src/renderer/screens/compare/overlay.ts';
import { learningCurve } from '../../src/renderer/screens/run/curves.ts';
import { differingSettings, filterRuns, sortRuns } from '../../src/renderer/screens/runs/table.ts';
import { stubLab } from './stub-lab.ts';

function summary(id: string, settings: object, more: Partial<RunSummary> = {}): RunSummary {
  const experiment = experimentSchema.parse(settings);
  return { ...stubLab().run, id, seed: experiment.seed, settings: departuresOf(experiment), ...more };
}
const RUNS = [
  summary('a', { lora: { rank: 8, alpha: 4 } }, { tags: ['keep'] }),
  summary('b', { lora: { alpha: 4 } }),
  summary('c', { lora: { rank: 128, alpha: 4 } }, { state: 'finished' }),
  summary('d', { lora: { alpha: 4 }, seed: 1 }),
];
const ids = (runs: RunSummary[]) => runs.map(({ id }) => id).join('');

test('the table of runs has a column only for what differs, and sorts by defaults too', () => {
  expect(differingSettings(RUNS)).toEqual(['lora.rank', 'seed']);
  expect([ids(sortRuns(RUNS, 'lora.rank')), ids(sortRuns(RUNS, '-lora.rank'))]).toEqual(['abdc', 'cbda']);
  const filters = [{ text: 'RANK=8 textcraft' }, { tag: 'keep' }, { state: 'finished' }];
  expect(filters.map((filter) => ids(filterRuns(RUNS, filter)))).toEqual(['a', 'a', 'c']);
});

test('runs that differ only in their seed are one line, as far as all of them reach', () => {
  const lines = linesOf(RUNS, true);
  expect(lines.map((line) => line.ids.join(''))).toEqual(['a', 'bd', 'c']);
  expect(new Set(lines.map(({ color }) => color)).size).toBe(3);
  expect(
    meanCurve([
      { x: [1, 2, 3], y: [1, 2, 3] },
      { x: [1, 2], y: [3, 6] },
    ]),
  ).toEqual({ x: [1, 2], y: [2, 4] });
});

test('the online curve goes on from the end of the offline one', () => {
  const offline = { x: [0, 20], y: [50, 60] };
  expect(learningCurve({ offline, online: { x: [8], y: [70] } }, 20)).toEqual({
    offline,
    online: { x: [20, 28], y: [60, 70] },
  });
});

test('a link keeps any run id and filter', () => {
  const [id, split] = ['a/b?c#d', 'my tasks?&=%.jsonl'];
  expect(parseRoute(runLink(id, 'episodes', { split }))).toEqual({
    screen: 'run',
    choices: { id, tab: 'episodes', split },
  });
  expect(['a b.YAML', 'a b.json'].map((path) => parseRoute(fileLink(path)).screen)).toEqual(['new', 'datasets']);
});

test.each(['', '#/', '#/log', '#/constructor?run=1', '#%'])('the address "%s" leads home', (hash) => {
  expect(parseRoute(hash)).toEqual({ screen: 'home', choices: {} });
});

test('a measure keeps three digits at any size', () => {
  expect([0, -0.5, 1.2345e-5, 0.012345, 1234.5, 1e30].map(formatMeasure)).toEqual([
    '0',
    '-0.5',
    '1.23e-5',
    '0.0123',
    '1,235',
    '1e+30',
  ]);
});

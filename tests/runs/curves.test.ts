import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { collapseOf } from '../../src/reports/collapse.ts';
import { CurveIndex } from '../../src/runs/curves.ts';
import { beginAttempt, newRun } from '../support/runs.ts';

const STEPS = 40_000;
const lossAt = (step: number) => (step === 12_345 ? 99 : step === 30_001 ? -7 : (step % 10) / 10);

function longRun() {
  const folder = newRun();
  const lines = Array.from(
    { length: STEPS },
    (_, step) => `${JSON.stringify({ stage: 'warmup', step, values: { loss: lossAt(step) } })}\n`,
  );
  writeFileSync(folder.metrics, lines.join(''));
  return { folder, lines };
}

test('a long curve is bucketed to true points, and keeps its spikes and its end', () => {
  const { bucket, curves } = new CurveIndex(longRun().folder).view({});
  const { x, y } = curves.loss;
  expect([bucket, x.length <= 2049, x.at(-1)]).toEqual([64, true, STEPS - 1]);
  expect(y).toEqual(x.map(lossAt));
  expect(x).toEqual(expect.arrayContaining([12_345, 30_001]));
});

test('a zoomed view has every point', () => {
  const { bucket, curves } = new CurveIndex(longRun().folder).view({ updates: [12_000, 12_500] });
  const x = Array.from({ length: 501 }, (_, offset) => 12_000 + offset);
  expect({ bucket, loss: curves.loss }).toEqual({ bucket: 1, loss: { x, y: x.map(lossAt) } });
});

test('a later reader starts from the stored buckets, until a resume rewinds the log', () => {
  const { folder, lines } = longRun();
  const whole = new CurveIndex(folder).view({});
  writeFileSync(folder.metrics, lines.join('').replace('"loss":99', '"loss":11'));
  expect(new CurveIndex(folder).view({})).toEqual(whole);

  const { journal } = beginAttempt(folder);
  journal.restoreCheckpoint();
  journal.metric({ stage: 'planner', step: 1, values: { loss: 2 } });
  expect(new CurveIndex(folder).view({})).toMatchObject({ stages: ['planner'], curves: { loss: { x: [1], y: [2] } } });
});

test.each([
  [[60, 70], [30], { best: 70, latest: 30 }],
  [[60, 10], [65], null],
  [[20], [0], null],
  [[], [], null],
])('validation of %j and then %j collapses as %j', (offline, online, collapse) => {
  expect(collapseOf({ offline: { x: [], y: offline }, online: { x: [], y: online } })).toEqual(collapse);
});

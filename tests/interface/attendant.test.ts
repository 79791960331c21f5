import { setImmediate as settled } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import type { Run } from '../../src/contract/run.ts';
import { attendRuns } from '../../src/main/desktop/attendant.ts';
import { stubLab } from './stub-lab.ts';

async function attendedRun() {
  const { lab, run, listeners } = stubLab();
  Object.assign(run, { state: 'running', error: null });
  Object.assign(run.stages[0], { status: 'done' });
  Object.assign(run.stages[1], { status: 'active', done: 1, total: 2 });
  const desk = { setProgress: vi.fn(), keepAwake: vi.fn(), notify: vi.fn() };
  const queue = async () => [{ runId: run.id, kind: 'train' as const, started: true }];
  attendRuns({ ...lab, queue, getRun: async () => ({ ...run }) }, desk);
  await settled();
  const change = (changes: Partial<Run>) => {
    Object.assign(run, changes);
    for (const listener of listeners) listener({ runId: run.id });
    return settled();
  };
  return { desk, change };
}

test('a run that is found at work fills the taskbar and keeps the machine awake, until it stops', async () => {
  const { desk, change } = await attendedRun();
  expect([desk.setProgress.mock.lastCall, desk.keepAwake.mock.lastCall]).toEqual([[1.5 / 4], [true]]);
  await change({ state: 'stopped' });
  expect([desk.setProgress.mock.lastCall, desk.keepAwake.mock.lastCall]).toEqual([[null], [false]]);
  expect(desk.notify).not.toHaveBeenCalled();
});

test.each<[Partial<Run>, string]>([
  [{ state: 'finished' }, 'first finished'],
  [{ state: 'failed' }, 'first failed'],
  [{ state: 'interrupted' }, 'first lost its process'],
  [{ collapse: { best: 80, latest: 10 } }, 'first has collapsed'],
])('%j is told once', async (changes, title) => {
  const { desk, change } = await attendedRun();
  await change(changes);
  await change({ tags: ['later'] });
  expect(desk.notify.mock.calls).toEqual([['run-1', title, expect.any(String)]]);
});

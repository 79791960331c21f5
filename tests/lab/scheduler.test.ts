import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CPU, type Provider } from '../../src/contract/compute.ts';
import { openLab } from '../../src/main/lab.ts';
import { changePreferences } from '../../src/main/preferences.ts';
import { capacityOf, dueJobs, type Demand } from '../../src/main/scheduler/admission.ts';
import { experimentOf, readPreset } from '../../src/main/experiments.ts';
import { readAttempt } from '../../src/runs/attempts.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { jsonLines } from '../cli/support.ts';
import { scratchFolder } from '../support/scratch.ts';

const job = (name: string, more: Partial<Demand> = {}) => ({
  ...{ name, device: 'cpu', memoryBytes: 1, now: false, started: false },
  ...more,
});
const ROOM = { cpuJobs: 2, threads: 1, memoryBytes: 10 };

test.each([
  ['cores', [job('a'), job('b'), job('c')], 'ab'],
  ['what is at work', [job('a', { started: true }), job('b'), job('c')], 'b'],
  ['memory, which no later job passes', [job('a', { memoryBytes: 6 }), job('b', { memoryBytes: 6 }), job('c')], 'a'],
  ['nothing, for a lone job that seems too large', [job('a', { memoryBytes: 99 }), job('b')], 'a'],
  ['each device', [job('a'), job('b'), job('c'), job('d', { device: 'api' }), job('e', { device: 'api' })], 'abd'],
  ['groups', [job('a', { group: 'g' }), job('b', { group: 'g' }), job('c')], 'ac'],
  ['nothing, for a job that skips the queue', [job('a'), job('b'), job('c'), job('d', { now: true })], 'abd'],
])('jobs are limited by %s', (_, jobs, due) => {
  expect(dueJobs(jobs, ROOM).map(({ job }) => job.name)).toEqual([...due]);
});

test('each GPU gets a run of its own, whatever the provider, and the CPU goes on beside them', () => {
  const on = (provider: Provider, ...ids: string[]) => ({
    device: ids[0],
    gpus: ids.map((id) => ({ ...CPU, provider, id })),
  });
  const jobs = [
    job('a', { ...on('webgpu', 'first'), started: true }),
    ...['b', 'c', 'd'].map((name) => job(name, on('cuda', 'first', 'second', 'third'))),
    job('e'),
  ];
  expect(dueJobs(jobs, ROOM).map(({ job, device }) => `${job.name} ${device}`)).toEqual([
    'b second',
    'c third',
    'e cpu',
  ]);
});

test('the runs that work side by side share all the cores', () => {
  const split = (cores: number) => capacityOf({ cores, coresPerRun: 8 });
  expect([2, 12, 20].map(split)).toMatchObject([
    { cpuJobs: 1, threads: 2 },
    { cpuJobs: 1, threads: 12 },
    { cpuJobs: 2, threads: 10 },
  ]);
});

const WAIT = { timeout: 100_000, interval: 50 };

/** A lab whose runs train until they are stopped. */
async function endlessLab(cores: number) {
  const home = scratchFolder();
  await changePreferences(workspaceAt(home), Object.entries({ 'scheduler.cores': cores, 'scheduler.coresPerRun': 1 }));
  const lab = await openLab({ home });
  const start = (seed: number) =>
    lab.dispatcher.start(experimentOf(readPreset('smoke'), Object.entries({ seed, 'planner.updates': 1e6 })));
  onTestFinished(async () => {
    await lab.close();
    for (const { runId } of (await lab.queue()).reverse()) await jsonLines(home, ['stop', runId]);
  });
  const states = async (...runs: { id: string }[]) =>
    Promise.all(runs.map(async ({ id }) => (await lab.getRun(id)).state));
  return { home, lab, start, states };
}

test('two workers train at once, while a third run waits', async () => {
  const { lab, start, states } = await endlessLab(2);
  const runs = [await start(0), await start(1), await start(2)];
  const updates = () => Promise.all(runs.slice(0, 2).map(async ({ id }) => (await lab.getRun(id)).progress));
  const before = await vi.waitUntil(async () => {
    const seen = await updates();
    return seen.every((progress) => progress?.stage === 'planner') && seen;
  }, WAIT);
  await vi.waitUntil(async () => (await updates()).every(({ done }, index) => done > before[index].done), WAIT);
  expect(await states(...runs)).toEqual(['running', 'running', 'queued']);
  expect(await lab.stopRun(runs[2].id)).toMatchObject({ state: 'stopped', elapsedSeconds: 0 });
});

test('the queue keeps its order, goes on with no lab open, and survives the loss of every process', async () => {
  const { home, lab, start, states } = await endlessLab(1);
  const [first, second, third] = [await start(0), await start(1), await start(2)];
  const [order] = await jsonLines(home, ['queue', '--first', third.id]);
  expect(order.map(({ runId }) => runId)).toEqual([first.id, third.id, second.id]);

  await lab.close();
  process.kill(readAttempt(first, 1).pid, 'SIGKILL');
  await vi.waitUntil(async () => (await states(third))[0] === 'running', WAIT);
  expect(await states(first, second)).toEqual(['interrupted', 'queued']);

  if (process.platform !== 'linux') return;
  const commandOf = (pid: string) => readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  const keepers = readdirSync('/proc').filter((pid) => {
    try {
      return commandOf(pid).includes(`keeper.js\0${home}\0`);
    } catch {
      return false;
    }
  });
  expect(keepers).toHaveLength(1);
  for (const pid of [...keepers, readAttempt(third, 1).pid]) process.kill(Number(pid), 'SIGKILL');
  rmSync(join(home, 'keepers'), { recursive: true });
  const reopened = await openLab({ home });
  await vi.waitUntil(async () => (await states(second))[0] === 'running', WAIT);
  await reopened.close();
});

test('a preference is checked, kept and cleared', async () => {
  const home = scratchFolder();
  await jsonLines(home, ['config', 'scheduler.cores=3']);
  await expect(jsonLines(home, ['config', 'scheduler.cores=0'])).rejects.toThrow(/Exit 2.*scheduler.cores cannot be 0/);
  expect((await jsonLines(home, ['config']))[0].scheduler).toEqual({ cores: 3, coresPerRun: 8 });
  expect((await jsonLines(home, ['config', 'scheduler.cores=']))[0].scheduler).toEqual({ coresPerRun: 8 });
});

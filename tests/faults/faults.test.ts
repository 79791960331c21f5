import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../../src/io/package.ts';
import { experimentOf, readSource } from '../../src/main/experiments.ts';
import { Scheduler } from '../../src/main/scheduler/scheduler.ts';
import { claimRun, runStatus } from '../../src/runs/attempts.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { jsonLines, multi2, start } from '../cli/support.ts';
import { outcomeOf } from '../support/outcome.ts';
import { beginAttempt, newRun } from '../support/runs.ts';
import { scratchFolder } from '../support/scratch.ts';
import { moodyEnvironment, TINY } from '../support/tiny.ts';
import { killAndCompare } from './kills.ts';

const DISK_FULL = /^The disk is full/;

/** The run of a command that must fail, as the list shows it. */
async function failureOf(home: string, ended: ReturnType<typeof multi2>, message: RegExp) {
  const { code, stderr } = await ended;
  const [[run]] = await jsonLines(home, ['runs']);
  expect(run, stderr).toMatchObject({ state: 'failed', error: { message: expect.stringMatching(message) } });
  expect([code, stderr]).toEqual([1, expect.stringContaining(run.error.message)]);
  return { ...run, folder: join(home, 'runs', run.id) };
}

async function expectUnbrokenEnd(home: string, id: string, args: string[]) {
  const [resumed] = await jsonLines(home, ['resume', id]);
  const [unbroken] = await jsonLines(scratchFolder(), ['run', TINY, ...args]);
  expect(outcomeOf(resumed.folder)).toEqual(outcomeOf(unbroken.folder));
}

test('a run that is killed again and again ends as an unbroken one', { timeout: 240_000 }, async () => {
  const runs = await killAndCompare(scratchFolder(), experimentOf(readSource(TINY), []), 8, 0);
  expect(new Set(runs.flat().map((activity) => activity.split(':')[0])).size).toBeGreaterThan(1);
});

test('a crashed worker, then a dead environment, are named and cost no finished episode', async () => {
  const [home, moody] = [scratchFolder(), moodyEnvironment()];
  moody.turn('exit');
  const { id, folder } = await failureOf(home, multi2(home, ['run', TINY, ...moody.set]), /worker crashed.*7/);

  moody.mend();
  moody.turn('dying');
  await failureOf(home, multi2(home, ['resume', id]), /environment is down.*connection refused/);
  expect(outcomeOf(folder)).toMatchObject({ evaluations: [], rollouts: { length: 1 } });
  const speeds = readFileSync(join(folder, 'metrics.jsonl'), 'utf8');

  moody.mend();
  await expectUnbrokenEnd(home, id, moody.set);
  expect(readFileSync(join(folder, 'metrics.jsonl'), 'utf8').startsWith(speeds)).toBe(true);
});

test.each([
  ['a gradient', 3],
  ["the model's output", 1],
])('a NaN in %s fails the run, and keeps the stage before', async (what, updates) => {
  const home = scratchFolder();
  const settings = ['--set', 'warmup.learningRate=1e38', '--set', `warmup.updates=${updates}`];
  const run = await failureOf(home, multi2(home, ['run', TINY, ...settings]), new RegExp(`diverged: ${what}`));
  expect(run).toMatchObject({ progress: { stage: 'warmup' }, results: [] });
  expect(readdirSync(join(run.folder, 'adapters'))).toContain('planner');
});

test.skipIf(process.platform === 'win32')('a checkpoint that does not fit leaves the one before it whole', async () => {
  const home = scratchFolder();
  const settings = ['--set', 'critic.hiddenSize=512'];
  // The model and the checkpoints of SFT fit in 200 KB, and those with a critic do not.
  const limited = ['-c', 'ulimit -f 200 && exec "$@"', 'bash', process.execPath, packagePath('out', 'main', 'cli.js')];
  const env = { ...process.env, MULTI2_HOME: home, MULTI2_CHECKPOINT_SECONDS: '0' };
  const { status, stderr } = spawnSync('bash', [...limited, 'run', TINY, ...settings], { env, encoding: 'utf8' });
  const run = await failureOf(home, Promise.resolve({ code: status, stderr, stdout: '' }), DISK_FULL);
  expect(run.progress.stage).toBe('offline');
  await expectUnbrokenEnd(home, run.id, settings);
});

test('a disk with no byte left is named, and the run goes on once there is room', async ({ skip }) => {
  const home = scratchFolder();
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', home]).status === 0;
  skip(!mounted, 'only root on Linux can mount a small disk');
  onTestFinished(() => void execFileSync('umount', ['--lazy', home]));
  const moody = moodyEnvironment();
  moody.turn('hold');
  const { ended } = start(home, ['run', TINY, ...moody.set], { env: { MULTI2_CHECKPOINT_SECONDS: '0' } });
  await vi.waitFor(() => readFileSync(moody.held), 100_000);
  const filler = join(home, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(5e6))).toThrow('ENOSPC');
  expect(statfsSync(home).bavail).toBeLessThan(2);
  moody.mend();
  const { id } = await failureOf(home, ended, DISK_FULL);
  expect((await multi2(home, ['resume', id])).stderr).toMatch(/^error: The disk is full/);
  rmSync(filler);
  await expectUnbrokenEnd(home, id, moody.set);
});

test('a waiting run that the queue has lost says so, and can be claimed again', async () => {
  const home = scratchFolder();
  const folder = newRun(home);
  claimRun(folder, 'train', null);
  await new Scheduler(workspaceAt(home)).advance();
  expect(runStatus(folder)).toMatchObject({
    state: 'failed',
    error: { message: expect.stringContaining('queue lost') },
  });
  expect(claimRun(folder, 'train', null)).toBe(2);
});

test('a runner is not taken for dead because the machine slept', () => {
  const folder = newRun();
  beginAttempt(folder);
  expect(runStatus(folder).state).toBe('running');
  const woken = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
  onTestFinished(() => woken.mockRestore());
  expect(runStatus(folder).state).toBe('running');
});

// Against a real Slurm. MULTI2_TEST_LONG=1 makes the grid 12 cells, and adds the tests that wait minutes for Slurm.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { Grid } from '../../src/contract/grid.ts';
import { experimentOf, readSource } from '../../src/main/experiments.ts';
import { stageJobsOf } from '../../src/main/scheduler/stage-jobs.ts';
import { readAttempt } from '../../src/runs/attempts.ts';
import { runFolderAt } from '../../src/runs/folder.ts';
import { jsonLines, multi2, start } from '../cli/support.ts';
import { outcomeOf } from '../support/outcome.ts';
import { scratchFolder } from '../support/scratch.ts';
import { moodyEnvironment, TINY } from '../support/tiny.ts';
import { slurm, slurmObstacle, startSlurm } from './slurm.ts';

const LONG = Boolean(process.env.MULTI2_TEST_LONG);
const WAIT = { timeout: 200_000, interval: 200 };
const obstacle = await slurmObstacle();
if (obstacle) console.warn(`The Slurm tests are skipped: ${obstacle}.`);

test.each([
  ['seed', 1, 0],
  ['warmup.updates', 9, 1],
  ['critic.gamma', 0.5, 2],
  ['method', 'vanilla-awac', 3],
])('cells that differ in %s=%s share %i stages', (path, value, count) => {
  const [one, other] = [[], [[path, value]]].map((overrides) => stageJobsOf(experimentOf(readSource(TINY), overrides)));
  expect(one.map(({ key }, index) => key === other[index].key)).toEqual([0, 1, 2, 3].map((index) => index < count));
});

async function clusterHome(...preferences: string[]) {
  // A shell, and Slurm's patterns for file names, would each misread this.
  const home = join(scratchFolder(), `it's $HOME; 100%j "实验"`);
  await jsonLines(home, ['config', 'cluster.enabled=true', 'cluster.cores=1', ...preferences]);
  return home;
}

test('with no Slurm, a run fails with the cause', async () => {
  const refusal = await multi2(await clusterHome(), ['run', TINY], { env: { PATH: scratchFolder() } });
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining('sbatch is not on the PATH') });
});

describe.skipIf(obstacle)('on Slurm', { timeout: 900_000 }, () => {
  beforeAll(startSlurm);

  const logOf = (home: string, id: string) => readFileSync(join(home, 'runs', id, 'run.log'), 'utf8');
  const stateOf = (job: string) => slurm('squeue', '--noheader', '--states=all', '--format=%T', `--jobs=${job}`);

  /** Starts a command, and gives the job that its environment holds in the middle of an evaluation. */
  async function startHeld(home: string, file: string, moody: ReturnType<typeof moodyEnvironment>) {
    moody.turn('hold');
    const command = start(home, ['run', file, ...moody.set, '--json']);
    const job = await vi.waitFor(() => String(/^\d+$/.exec(readFileSync(moody.held, 'utf8'))![0]), WAIT);
    const [, id] = slurm('squeue', '--noheader', '--format=%j', `--jobs=${job}`).split('-');
    return { ...command, job, id };
  }

  async function preempt(job: string, moody: ReturnType<typeof moodyEnvironment>) {
    slurm('sbatch', '--partition=urgent', '--cpus-per-task=2', '--mem=10', '--output=/dev/null', '--wrap=true');
    await vi.waitUntil(() => stateOf(job) !== 'RUNNING', WAIT);
    moody.mend();
  }

  test('a grid goes through stage by stage, past a pre-emption, to the results of a local one', async () => {
    // One job at a time, so that one is pre-empted.
    const [home, moody] = [await clusterHome('cluster.cores=2'), moodyEnvironment()];
    const file = join(scratchFolder(), 'study.json');
    const variants = LONG ? ['multi2', 'vanilla-awac', 'vanilla-iql', 'shared-adapter'] : ['multi2', 'vanilla-awac'];
    writeFileSync(file, JSON.stringify({ grid: { benchmarks: [TINY], variants, seeds: LONG ? [0, 1, 2] : [0] } }));
    const { ended, job, id } = await startHeld(home, file, moody);
    expect((await jsonLines(home, ['queue']))[0].filter(({ started }) => started)).toMatchObject([{ runId: id }]);
    await preempt(job, moody);

    const { stdout, stderr } = await ended;
    const grid: Grid = JSON.parse(stdout);
    expect(grid.state, stderr).toBe('finished');
    expect(grid.cells).toHaveLength(LONG ? 12 : 2);
    expect(slurm('scontrol', 'show', 'job', job)).toContain('Restarts=1');
    const [first, second] = grid.cells.map(({ run }) => logOf(home, run!));
    expect(first.match(/(?<=sent, for )[\w ]+/g)).toEqual(['planner', 'warmup', 'offline', 'the rest']);
    expect(second.match(/sent, for .*/g)).toEqual([expect.stringMatching(/the rest, after \d+, \d+, \d+$/)]);
    expect(second).toContain('Reused from another run: offline');
    // It stopped at a checkpoint, and not when Slurm lost patience.
    expect(logOf(home, id).split(`job ${job} started`)[1]).toContain('Attempt 1 queued');

    const local = scratchFolder();
    const [{ cells }] = await jsonLines(local, ['run', file, ...moody.set]);
    const outcomes = (where: string, of: Grid['cells']) => of.map(({ run }) => outcomeOf(join(where, 'runs', run!)));
    expect(outcomes(home, grid.cells)).toEqual(outcomes(local, cells));
  });

  test('a run is stopped, resumed and evaluated as a local one is', async () => {
    const [home, moody] = [await clusterHome(), moodyEnvironment()];
    const { ended, id, child } = await startHeld(home, TINY, moody);
    child.kill('SIGINT');
    await vi.waitUntil(async () => (await jsonLines(home, ['show', id]))[0].state === 'stopping', WAIT);
    moody.mend();
    expect(JSON.parse((await ended).stdout)).toMatchObject({ state: 'stopped' });

    // No node has three cores, and this Slurm lets such a job wait.
    await jsonLines(home, ['config', 'cluster.cores=3']);
    const waiting = start(home, ['resume', id]);
    await vi.waitUntil(() => slurm('squeue', '--noheader', '--states=PENDING').includes('multi2'), WAIT);
    await vi.waitUntil(async () => (await jsonLines(home, ['queue']))[0].length > 0, WAIT);
    expect(await jsonLines(home, ['stop', id])).toMatchObject([{ state: 'stopped' }]);
    await waiting.ended;
    expect(slurm('squeue', '--noheader', '--states=PENDING')).toBe('');

    await jsonLines(home, ['config', 'cluster.cores=1', 'cluster.partition=absent; true']);
    await expect(jsonLines(home, ['resume', id])).rejects.toThrow(/Exit 2.*invalid partition.*absent; true/s);
    await jsonLines(home, ['config', 'cluster.partition=']);
    expect(await jsonLines(home, ['resume', id])).toMatchObject([{ state: 'finished' }]);
    expect(await jsonLines(home, ['eval', id, '--split', 'id'])).toMatchObject([{ results: [{ split: 'id' }] }]);
    expect(logOf(home, id)).toMatch(/Slurm job \d+ started\n\S+ Attempt 5 \(evaluate\) started/);
  });

  test.runIf(LONG)('a job that pre-emption cancels is replaced, with no lab open', async () => {
    const [home, moody] = [await clusterHome('cluster.partition=cancel'), moodyEnvironment()];
    const { job, id, child } = await startHeld(home, TINY, moody);
    child.kill('SIGKILL');
    await preempt(job, moody);
    await vi.waitUntil(() => logOf(home, id).includes('Attempt 1 finished'), WAIT);
    expect(logOf(home, id)).toContain(`job ${job} is PREEMPTED`);
  });

  test.runIf(LONG)('a job near its time limit queues again', async () => {
    const [home, moody] = [await clusterHome('cluster.timeMinutes=1'), moodyEnvironment()];
    const { ended, job, id } = await startHeld(home, TINY, moody);
    await vi.waitUntil(() => logOf(home, id).includes('near its time limit'), WAIT);
    moody.mend();
    expect(JSON.parse((await ended).stdout)).toMatchObject({ state: 'finished' });
    expect(slurm('scontrol', 'show', 'job', job)).toContain('Restarts=1');
  });

  test.runIf(LONG)('a job that is cancelled by hand stops its run, and one that dies fails it', async () => {
    const [home, moody] = [await clusterHome(), moodyEnvironment()];
    const cancelled = await startHeld(home, TINY, moody);
    slurm('scancel', cancelled.job);
    moody.mend();
    expect(JSON.parse((await cancelled.ended).stdout)).toMatchObject({ state: 'stopped' });

    const { ended, job, id } = await startHeld(home, TINY, moody);
    process.kill(readAttempt(runFolderAt(join(home, 'runs', id)), 1)!.pid!, 'SIGKILL');
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining(`Slurm job ${job} is FAILED`) });
  });
});

import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Run, RunSummary } from '../../src/contract/run.ts';
import { openLab } from '../../src/main/lab.ts';
import { newestAttempt, readAttempt } from '../../src/runs/attempts.ts';
import { findRunFolder } from '../../src/runs/folder.ts';
import { outcomeOf } from '../support/outcome.ts';
import { scratchFolder } from '../support/scratch.ts';
import { moodyEnvironment, TINY } from '../support/tiny.ts';
import { jsonLines, multi2, start } from './support.ts';

const home = mkdtempSync(join(tmpdir(), 'multi2-test-'));
const lab = await openLab({ home });
let smoke: Run;

beforeAll(async () => {
  [smoke] = await jsonLines(home, ['run', 'smoke']);
});
afterAll(() => rmSync(home, { recursive: true, maxRetries: 5 }));

function newestRunWhen(condition: (run: RunSummary) => boolean, source = lab) {
  const look = async () => {
    const [run] = await source.listRuns();
    return run && condition(run) && run;
  };
  return vi.waitUntil(look, { timeout: 100_000, interval: 20 });
}

test('smoke runs all four stages to a table, and records how', async () => {
  expect(smoke.state).toBe('finished');
  expect(smoke.results.map(({ stage, split }) => `${stage} ${split}`)).toEqual(
    ['warmup', 'offline', 'online'].flatMap((stage) => [`${stage} id`, `${stage} ood`]),
  );
  expect(smoke.stages.every(({ status }) => status === 'done')).toBe(true);
  expect(smoke.provenance).toMatchObject({ node: process.versions.node, device: 'cpu', modelCommit: null });
  expect(smoke.peakMemoryBytes).toBeGreaterThan(5e7);
  expect(existsSync(join(smoke.folder, 'checkpoint.bin'))).toBe(false);
  const { stdout } = await multi2(home, ['show', smoke.id.slice(0, 4)]);
  expect(stdout).toMatch(/Online RL +last +ood +\d+ +[\d.]+ \[[\d.]+, [\d.]+\] +[-+\d.]+ \[/);
});

test.skipIf(process.platform === 'win32')(
  'Ctrl-C, a killed runner and resumes from elsewhere change no result',
  async () => {
    const project = scratchFolder();
    cpSync(join(home, 'models', 'tiny'), join(project, 'my model'), { recursive: true });
    const moody = moodyEnvironment();
    const args = ['run', TINY, ...moody.set, '--set', 'model=my model'];
    /** The environment holds the run still, so that no step below races it. */
    const whileHeld = async <Value>(begin: () => Value) => {
      moody.mend();
      moody.turn('hold');
      const begun = await begin();
      await vi.waitUntil(() => existsSync(moody.held), { timeout: 100_000, interval: 20 });
      return begun;
    };

    const command = await whileHeld(() => start(home, args, { cwd: project }));
    const { id } = await newestRunWhen((run) => run.id !== smoke.id && run.state === 'running');
    await expect(lab.resumeRun(id)).rejects.toThrow(/is at work/);
    command.child.kill('SIGINT');
    await newestRunWhen((run) => run.state === 'stopping');
    moody.mend();
    expect(await command.ended).toMatchObject({ code: 130, stdout: expect.stringContaining(`multi2 resume ${id}`) });
    expect(await multi2(home, ['eval', id])).toMatchObject({ code: 2, stderr: expect.stringContaining('is stopped') });

    await whileHeld(() => lab.resumeRun(id));
    const folder = findRunFolder(join(home, 'runs'), id);
    process.kill(readAttempt(folder, newestAttempt(folder))!.pid, 'SIGKILL');
    await newestRunWhen((run) => run.state === 'interrupted');

    await whileHeld(() => lab.resumeRun(id));
    expect((await lab.stopRun(id)).state).toBe('stopping');
    moody.mend();
    expect(await jsonLines(home, ['stop', id])).toMatchObject([{ state: 'stopped' }]);

    const [[resumed], [unbroken]] = [
      await jsonLines(home, ['resume', id]),
      await jsonLines(scratchFolder(), args, { cwd: project }),
    ];
    expect(outcomeOf(resumed.folder)).toEqual(outcomeOf(unbroken.folder));
    expect(await jsonLines(home, ['runs'])).toMatchObject([[{ id }, { id: smoke.id }]]);
  },
);

test('eval takes a task file, and a second time replaces the first', async () => {
  const [{ id: episodeId, taskId }] = await lab.listEpisodes(smoke.id, { split: 'id' });
  const { task } = await lab.getEpisode(smoke.id, episodeId);
  const file = join(scratchFolder(), 'mine.jsonl');
  writeFileSync(file, `\uFEFF${JSON.stringify({ id: 7, task })}\r\n\r\n${JSON.stringify({ id: taskId })}\r\n`);
  const evaluate = async (...args: string[]) =>
    (await jsonLines(home, ['eval', smoke.id, '--tasks', file, ...args]))[0];
  expect(await evaluate()).toMatchObject({
    state: 'finished',
    results: [{ stage: 'online', split: 'mine.jsonl', episodes: 2 }],
  });
  await evaluate('--limit', '1');
  expect(await lab.listEpisodes(smoke.id, { split: 'mine.jsonl' })).toMatchObject([{ taskId: '7' }]);
  expect((await lab.getRun(smoke.id)).results).toHaveLength(smoke.results.length + 1);

  writeFileSync(file, '{"id": "a"}\n\n{"id": "a"}');
  await expect(evaluate()).rejects.toThrow(/Exit 2.*Line 3 .* repeats the id/);
});

test("a file's seen and unseen goals are reported apart", async () => {
  const [[seen], [unseen]] = await Promise.all(['id', 'ood'].map((split) => lab.listEpisodes(smoke.id, { split })));
  const file = join(scratchFolder(), 'mixed.jsonl');
  const ids = [seen.taskId, `${seen.taskId}1`, unseen.taskId];
  writeFileSync(file, ids.map((id) => JSON.stringify({ id })).join('\n'));
  await jsonLines(home, ['eval', smoke.id, '--tasks', file]);
  const out = join(scratchFolder(), 'seen.md');
  await multi2(home, ['export', smoke.id, 'seen-goals', '--out', out]);
  expect(readFileSync(out, 'utf8')).toMatch(/1×3.*n = 1×2.*n = 1×1/);
});

test('an exported adapter changes log-probabilities, and is never overwritten', async () => {
  const out = scratchFolder();
  const [{ files }] = await jsonLines(home, ['export', smoke.id, 'adapters', '--out', out]);
  expect(files).toContain(join(out, 'planner', 'adapter_model.safetensors'));
  expect((await multi2(home, ['export', smoke.id, 'adapters', '--out', out])).code).toBe(2);

  const options = { input: '{"prompt": "Goal", "completion": "get"}\n', cwd: out };
  const [bare] = await jsonLines(home, ['logprobs', '--model', 'tiny'], options);
  const [adapted] = await jsonLines(home, ['logprobs', '--model', 'tiny', '--adapter', 'planner'], options);
  expect(bare.tokens).toEqual([...Buffer.from('get')]);
  expect(adapted.logprobs).toHaveLength(3);
  expect(adapted.logprobs).not.toEqual(bare.logprobs);
});

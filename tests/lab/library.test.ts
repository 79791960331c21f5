import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openLab } from '../../src/main/lab.ts';
import { Library } from '../../src/main/library.ts';
import { beginAttempt, evaluationOf, newRun, rolloutOf } from '../support/runs.ts';
import { scratchFolder } from '../support/scratch.ts';

async function labWithFinishedRun() {
  const home = scratchFolder();
  const folder = newRun(home);
  const { journal, update } = beginAttempt(folder);
  journal.rollout(rolloutOf('a', { stage: 'warmup' }));
  journal.rollout(rolloutOf('b', { split: 'train', step: 0 }));
  journal.evaluation(evaluationOf('warmup', [1, 0]));
  update({ state: 'finished' });
  const lab = await openLab({ home });
  onTestFinished(() => lab.close());
  return { home, folder, lab, library: join(home, 'library.json') };
}

test('a list takes runs at rest from the library, not from their logs', async () => {
  const { home, folder, lab } = await labWithFinishedRun();
  const runs = await lab.listRuns();
  expect(runs).toMatchObject([{ id: folder.id, state: 'finished', results: [{ performance: 50 }] }]);
  rmSync(folder.evaluations);
  expect(await (await openLab({ home })).listRuns()).toEqual(runs);
});

test.each(['', '{"version": 1, "ru', 'null', '{"version": 1, "runs": [{"summary": null}]}'])(
  'a library that holds %j is rebuilt, and kept aside',
  async (damaged) => {
    const { home, lab, library } = await labWithFinishedRun();
    const runs = await lab.listRuns();
    const whole = readFileSync(library, 'utf8');
    writeFileSync(library, damaged);
    expect(await lab.listRuns()).toEqual(runs);
    expect(readFileSync(library, 'utf8')).toBe(whole);
    const aside = readdirSync(home).filter((name) => name.startsWith('library.damaged'));
    expect(aside.map((name) => readFileSync(join(home, name), 'utf8'))).toEqual([damaged]);
  },
);

test('a newer library is refused untouched', async () => {
  const { lab, library } = await labWithFinishedRun();
  writeFileSync(library, '{"version": 2}');
  await expect(lab.listRuns()).rejects.toThrow(/format version 2/);
  expect(readFileSync(library, 'utf8')).toBe('{"version": 2}');
});

test('a newer run is refused, and hides no other', async () => {
  const { home, folder, lab } = await labWithFinishedRun();
  const newer = newRun(home);
  writeFileSync(newer.record, '{"version": 2}');
  await expect(lab.resumeRun(newer.id)).rejects.toThrow(/format version 2/);
  expect((await lab.listRuns()).map(({ id, state }) => [id, state])).toEqual([
    [folder.id, 'finished'],
    [newer.id, 'failed'],
  ]);
});

test('what another process does shows in lists and as changes', async () => {
  const { home, folder, lab } = await labWithFinishedRun();
  await lab.listRuns();
  const changed = vi.fn();
  lab.onChange(changed);
  const other = newRun(home);
  beginAttempt(other);
  beginAttempt(folder, 'evaluate');
  await vi.waitFor(() => expect(changed).toHaveBeenCalledWith({ runId: other.id }), 20_000);
  expect(changed).toHaveBeenCalledWith({ runId: folder.id });
  expect((await lab.listRuns()).map(({ state }) => state)).toEqual(['running', 'running']);
  rmSync(other.path, { recursive: true });
  expect(await lab.listRuns()).toHaveLength(1);
});

test('episodes are filtered by stage and split', async () => {
  const { folder, lab } = await labWithFinishedRun();
  const tasks = async (filter: object) => (await lab.listEpisodes(folder.id, filter)).map(({ taskId }) => taskId);
  expect(await tasks({})).toEqual(['a', 'b']);
  expect(await tasks({ stage: 'warmup' })).toEqual(['a']);
  expect(await tasks({ stage: 'online', split: 'id' })).toEqual([]);
});

test('a damaged library says so, and keeps its saved reports', async () => {
  const { home, library } = await labWithFinishedRun();
  const report = { name: 'mine', sources: ['smoke'], paper: false, width: 'single' as const };
  await new Library(home).saveReport('mine', report);
  writeFileSync(library, '{"version": 1, "ru');
  const warn = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  expect(new Library(home).reports()).toEqual([report]);
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/library\.json is damaged.*backup/));
  await new Library(home).summaries([]);
  expect(JSON.parse(readFileSync(library, 'utf8')).reports).toEqual([report]);
});

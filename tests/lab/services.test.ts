import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import type { Draft } from '../../src/contract/api/drafts.ts';
import { CATALOGUE_FILE } from '../../src/datasets/catalogue.ts';
import { openZip } from '../../src/io/zip.ts';
import { planOf } from '../../src/main/drafts.ts';
import { storeGrid } from '../../src/main/grids.ts';
import { openLab } from '../../src/main/lab.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { chatRow, jsonl, saved } from '../datasets/support.ts';
import { beginAttempt, newRun } from '../support/runs.ts';
import { scratchFolder } from '../support/scratch.ts';

afterEach(() => vi.unstubAllEnvs());

async function freshLab() {
  const home = scratchFolder();
  const lab = await openLab({ home });
  onTestFinished(() => lab.close());
  return { home, lab };
}

test('a dataset is listed, searched and filtered alike with its catalogue and without', async () => {
  const { home, lab } = await freshLab();
  const rows = Array.from({ length: 2100 }, (_, id) => chatRow(id));
  rows[2050].messages[3].content = 'Observation: Could not find "Crème" (1+1)';
  const source = saved('many.jsonl', jsonl(rows));
  await lab.importDataset({ source });
  expect(existsSync(source)).toBe(true);

  const look = async (from: typeof lab) => ({
    last: await from.datasetRows('many', {}, 2099, 10),
    found: await from.datasetRows('many', { text: '"CRÈME" (1+', trait: 'refused' }, 0, 10),
    fieldName: (await from.datasetRows('many', { text: 'segments' }, 0, 10)).total,
    unsolved: (await from.datasetRows('many', { trait: 'unsolved' }, 0, 10)).total,
    steps: (await from.getDataset('many')).histograms.steps,
  });
  const seen = await look(lab);
  expect(seen).toMatchObject({
    last: { total: 2100, rows: [{ index: 2099, taskId: 'textcraft_2099', steps: 6 }] },
    found: { total: 1, rows: [{ taskId: 'textcraft_2050' }] },
    fieldName: 0,
    unsolved: 0,
    steps: { width: 1, counts: [0, 0, 0, 0, 0, 0, 2100] },
  });
  rmSync(join(home, 'datasets', 'many', CATALOGUE_FILE));
  expect(await look(await openLab({ home }))).toEqual(seen);
});

test('a seeded mistake is in the context of its row, and carries no loss', async () => {
  const { lab } = await freshLab();
  const { name } = await lab.generateDataset({ 'data.episodes': 2, 'data.mistakeRate': 0.5 }, {});
  const segments = (await lab.datasetEpisode(name, 0)).segments.filter(({ steps }) => steps.length > 0);
  const [, ...rows] = await lab.datasetTokens(name, 0, 'tiny');
  const taught = rows.map(({ sequences }) =>
    sequences
      .flat()
      .flatMap(({ text, loss }) => (loss ? text : []))
      .join(''),
  );
  expect(segments.flatMap(({ steps }) => steps).some(({ mistake }) => mistake)).toBe(true);
  expect(taught.map((text) => text.split(/; (?:True|False)<[^>]*>/).slice(0, -1))).toEqual(
    segments.map(({ steps }) => steps.filter(({ mistake }) => !mistake).map(({ command }) => command)),
  );
});

test('a file goes in by parts and a dataset comes out by parts, and neither is left behind', async () => {
  const { home, lab } = await freshLab();
  const [ticket, bytes] = [randomUUID(), Buffer.from(jsonl([chatRow(0), chatRow(1)]))];
  await lab.upload(ticket, 'a folder/mine.jsonl', bytes.subarray(0, 100).toString('base64'));
  const folder = await lab.upload(ticket, 'a folder/mine.jsonl', bytes.subarray(100).toString('base64'));
  expect(await lab.importDataset({ source: `${folder}/a folder` })).toMatchObject({
    name: 'a-folder',
    source: 'a folder',
    episodes: 2,
  });

  const parcel = await lab.prepareExport({ kind: 'dataset', name: 'a-folder' });
  const zip = await openZip(saved(parcel.name, Buffer.from(await lab.download(parcel.ticket, 0), 'base64')));
  expect([...zip.names]).toEqual(['high_data/expert.json', 'low_data/expert.json']);
  zip.close();
  expect(readdirSync(join(home, 'transfers'))).toEqual([]);
  for (const name of ['../out', '/out', 'a\\..\\out'])
    await expect(lab.upload(ticket, name, '')).rejects.toThrow(/cannot be uploaded/);
});

test('the trash takes all or nothing, and gives a run back whole', async () => {
  const { home, lab } = await freshLab();
  const [idle, busy] = [newRun(home), newRun(home)];
  beginAttempt(idle).update({ state: 'stopped' });
  beginAttempt(busy);
  await lab.tagRun(idle.id, ['keep']);
  await expect(lab.discard('runs', [idle.id, busy.id])).rejects.toThrow(/is at work/);
  await expect(lab.discard('datasets', ['..'])).rejects.toThrow(/no dataset/);
  const before = await lab.getRun(idle.id);

  const [{ ticket }] = await lab.discard('runs', [idle.id]);
  expect(await lab.listRuns()).toMatchObject([{ id: busy.id }]);
  await lab.restore([ticket]);
  expect(await lab.getRun(idle.id)).toEqual(before);
  await lab.discard('runs', [idle.id]);
  await lab.emptyTrash();
  expect(readdirSync(join(home, 'trash'))).toEqual([]);
});

test('a token and a key reach neither a page nor the workspace, even through a queued run', async () => {
  const hub = scratchFolder();
  for (const [name, value] of Object.entries({ HF_HOME: hub, HF_TOKEN: '', HF_TOKEN_PATH: '', MULTI2_API_KEY: '' }))
    vi.stubEnv(name, value);
  const { home, lab } = await freshLab();
  await lab.setSecret('hubToken', ' hf_secret-one\n');
  await lab.setSecret('apiKey', 'secret-two');
  await expect(lab.setSecret('apiKey', 'secret three')).rejects.toThrow(/^(?!.*secret)/);
  expect([readFileSync(join(hub, 'token'), 'utf8'), process.env.MULTI2_API_KEY]).toEqual([
    'hf_secret-one',
    'secret-two',
  ]);
  if (process.platform !== 'win32') expect(statSync(join(hub, 'token')).mode & 0o777).toBe(0o600);

  const grid = await lab.start({ preset: 'smoke', changes: {}, grid: { seeds: [0, 1], settings: {} } });
  const machine = await lab.machine();
  await lab.stopGrid(grid.id);
  await vi.waitUntil(async () => (await lab.queue()).length === 0, { timeout: 60_000 });
  const files = readdirSync(home, { recursive: true, encoding: 'utf8' }).map((name) => join(home, name));
  const stored = files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readFileSync(file, 'latin1'));
  expect(machine.secrets).toEqual({ hubToken: true, apiKey: true });
  expect(JSON.stringify([machine, await lab.listRuns(), stored])).not.toMatch(/secret-(one|two)/);

  await lab.setSecret('hubToken', '');
  expect(existsSync(join(hub, 'token'))).toBe(false);
});

test('a cancelled import leaves no dataset', async () => {
  const { lab } = await freshLab();
  const source = saved('slow.jsonl', '');
  writeFileSync(source, jsonl(Array.from({ length: 5000 }, (_, id) => chatRow(id))));
  const importing = lab.importDataset({ source });
  await lab.cancelChore((await lab.chores())[0].id);
  await expect(importing).rejects.toThrow('cancelled');
  expect([await lab.chores(), (await lab.listDatasets()).datasets]).toEqual([[], []]);
});

test('a damaged grid or library is named, and hides nothing else', async () => {
  const { home, lab } = await freshLab();
  const { id } = storeGrid(
    workspaceAt(home),
    planOf({ preset: 'smoke', changes: {}, grid: { seeds: [0], settings: {} } }),
  );
  for (const file of ['grids/broken.json', 'library.json']) writeFileSync(join(home, file), '{');
  expect(await lab.listGrids()).toMatchObject({
    grids: [{ id }],
    faults: [expect.stringContaining('broken.json is damaged')],
  });
  await expect(lab.getGrid('broken')).rejects.toThrow('is damaged');
  await lab.listRuns();
  expect((await lab.machine()).damaged).toEqual([expect.stringContaining('library.damaged-')]);
});

const ablations = (variants: string[], seeds: number[], changes = {}) =>
  ({
    preset: 'smoke',
    changes,
    grid: { seeds, settings: {}, variants: variants.map((method) => ({ method, set: {} })) },
  }) as Draft;

test("a grid's estimate counts the SFT that its cells share once", async () => {
  const { lab } = await freshLab();
  const long = { 'planner.updates': 1e6 };
  const secondsOf = async (...variants: string[]) => (await lab.estimate(ablations(variants, [0], long))).seconds;
  const alone = await secondsOf('multi2');
  expect((await secondsOf('multi2', 'only-sft', 'vanilla-iql')) / alone).toBeCloseTo(1, 1);
  expect((await secondsOf('multi2', 'single', 'grpo')) / alone).toBeCloseTo(2, 1);
});

test("a grid's seeds share the queue, so that the last does not work alone", async () => {
  const { lab } = await freshLab();
  const { id } = await lab.start(ablations(['multi2', 'only-sft'], [0, 1, 2], { 'planner.updates': 1e6 }));
  const [queue, { cells }] = [await lab.queue(), await lab.getGrid(id)];
  await lab.stopGrid(id);
  expect(queue.map(({ runId }) => cells.find(({ run }) => run === runId).seed)).toEqual([0, 1, 2, 0, 1, 2]);
  await vi.waitUntil(async () => (await lab.queue()).length === 0, { timeout: 60_000 });
});

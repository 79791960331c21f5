import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Grid } from '../../src/contract/grid.ts';
import { METHOD_NAMES } from '../../src/contract/methods.ts';
import { openLab } from '../../src/main/lab.ts';
import { listRunFolders } from '../../src/runs/folder.ts';
import { listWork } from '../../src/runs/shared-work.ts';
import { scratchFolder } from '../support/scratch.ts';
import { jsonLines, multi2, start } from './support.ts';

const home = mkdtempSync(join(tmpdir(), 'multi2-test-'));
const lab = await openLab({ home });
const runOf = (variant: string) => lab.getRun(study.cells.find((cell) => cell.variant === variant).run);
let study: Grid;

beforeAll(async () => {
  [study] = await jsonLines(home, ['run', 'smoke-study']);
}, 400_000);
afterAll(() => rmSync(home, { recursive: true, maxRetries: 5 }));

test('smoke-study runs every method and ablation, and a second time trains nothing', async () => {
  expect(study.state).toBe('finished');
  expect((await lab.listRuns()).map(({ method }) => method).sort()).toEqual(METHOD_NAMES.toSorted());
  expect(study.results).toHaveLength(METHOD_NAMES.length);
  expect(await jsonLines(home, ['run', 'smoke-study'])).toMatchObject([{ id: study.id, cells: study.cells }]);
  expect(await lab.listRuns()).toHaveLength(METHOD_NAMES.length);
});

test('each distinct stage is trained once', () => {
  const done = listRunFolders(join(home, 'runs'))
    .flatMap(listWork)
    .filter(({ from }) => from === null);
  const times = (title: string) => done.filter((work) => work.title === title).length;
  expect(new Set(done.map(({ key }) => key)).size).toBe(done.length);
  // Warm-ups: separate, shared and single. Offline: Vanilla-AWAC and Online planner take Multi²'s.
  expect(['planner', 'warmup', "executor's critic", 'offline', 'online'].map(times)).toEqual([1, 3, 3, 8, 11]);
});

test('a run that reused its stages ends as one that trained them, from the settings in the bundle', async () => {
  const [reusing, out] = [await runOf('Online planner'), scratchFolder()];
  expect(reusing.reused).toEqual(expect.arrayContaining(['planner', 'warmup', 'offline', "planner's critic"]));
  const [{ files }] = await jsonLines(home, ['export', 'smoke-study', 'bundle', '--out', out, '--paper']);
  const names = [
    'report.tex',
    'tables/main.tex',
    'tables/ablations.md',
    'tables/oracle-swap.csv',
    'figures/case-study-textcraft-ood.pdf',
  ];
  expect(files).toEqual(expect.arrayContaining(names.map((name) => join(out, name))));

  const [fresh] = await jsonLines(scratchFolder(), ['run', files.find((file) => file.endsWith(`${reusing.id}.yaml`))]);
  const adapters = ({ folder }) =>
    readdirSync(join(folder, 'adapters')).map((name) => [
      name,
      readFileSync(join(folder, 'adapters', name, 'adapter_model.safetensors'), 'base64'),
    ]);
  const scores = ({ results }) => results.map((result) => ({ ...result, computedTokens: 0 }));
  expect([fresh.reused, adapters(fresh), scores(fresh)]).toEqual([[], adapters(reusing), scores(reusing)]);
});

test('a grid is extended, stopped and resumed, and its saved report follows', async () => {
  const file = join(scratchFolder(), 'mine.yaml');
  const preset = readFileSync('resources/presets/smoke-study.yaml', 'utf8').replace('smoke-study', 'mine');
  writeFileSync(file, preset);
  const narrowed = ['run', file, '--set', 'grid.variants=multi2'];
  const [first] = await jsonLines(home, narrowed);
  expect(first.cells).toMatchObject([{ run: (await runOf('Multi²')).id }]);
  await jsonLines(home, ['report', 'save', 'my report', 'mine']);

  const command = start(home, [...narrowed, '--set', 'grid.seeds=0,1,2', '--json']);
  await vi.waitUntil(async () => (await lab.queue()).length === 2, { timeout: 100_000, interval: 20 });
  await jsonLines(home, ['stop', 'mine']);
  expect(JSON.parse((await command.ended).stdout)).toMatchObject({
    state: 'stopped',
    cells: [{}, {}, { state: 'stopped' }],
  });

  expect(await jsonLines(home, ['resume', 'mine'])).toMatchObject([{ state: 'finished', results: [{ seeds: 3 }] }]);
  expect(await lab.listRuns()).toHaveLength(METHOD_NAMES.length + 2);
  expect(await jsonLines(home, ['report', 'show', 'my report'])).toMatchObject([{ runs: 3 }]);
});

test('one table or figure exports to one file, which is never overwritten unasked', async () => {
  const out = join(scratchFolder(), 'curve.png');
  const args = ['export', 'smoke-study', 'learning-curve-textcraft', '--out', out];
  await jsonLines(home, [...args, '--width', 'double']);
  expect(readFileSync(out).readUInt32BE(16)).toBe(6.75 * 300);
  expect(await multi2(home, args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--replace') });
  expect(await multi2(home, args.with(2, 'mian'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('main, baselines, token-efficiency'),
  });
});

test.each([
  ['grid: {variants: [reakt]}', /grid\.variants\[0\]\.method/],
  ['grid: {seed: [1]}', /"seed"/],
  ['grid: {settings: {lora.rnak: [4]}}', /Did you mean lora\.rank/],
  ['grid: {models: [tiny, ./absent]}', /no model folder/],
  [`grid: {seeds: [${[...Array(200).keys()]}], settings: {lora.rank: [${[...Array(200).keys()]}]}}`, /40000 cells/],
])('a bad grid is refused before any cell runs: %#', async (content, message) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'bad.yaml'), `model: tiny\n${content}`);
  expect(await multi2(folder, ['run', join(folder, 'bad.yaml')])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(listRunFolders(join(folder, 'runs'))).toEqual([]);
});

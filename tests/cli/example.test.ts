import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE, EXAMPLE_GRID } from '../../src/contract/example.ts';
import { addExample, shippedExample } from '../../src/main/example.ts';
import { readPreset } from '../../src/main/experiments.ts';
import { planGrid } from '../../src/main/grid-plan.ts';
import { requireGrid, runsOfCells, settingsKey } from '../../src/main/grids.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { scratchFolder } from '../support/scratch.ts';
import { jsonLines, multi2 } from './support.ts';

const claims = planGrid(readPreset('claims'), []);

test('the example holds cells of the preset claims, in under 5 MB', () => {
  const { home } = shippedExample();
  const keys = ({ cells }) => cells.map(({ variant, experiment }) => [variant, settingsKey(experiment)]);
  expect(keys(claims)).toEqual(expect.arrayContaining(keys(requireGrid(shippedExample(), EXAMPLE))));
  const files = readdirSync(home, { recursive: true, encoding: 'utf8' }).map((name) => statSync(join(home, name)));
  expect(files.reduce((bytes, file) => bytes + (file.isFile() ? file.size : 0), 0)).toBeLessThan(5e6);
});

test('it exports from an empty workspace, labelled, and leaves that empty', async () => {
  const [home, out] = [scratchFolder(), scratchFolder()];
  const [{ files }] = await jsonLines(home, ['export', 'example', 'bundle', '--out', out]);
  const names = ['tables/baselines.tex', 'tables/oracle-swap.md', 'figures/case-study-alfworld-id.pdf'];
  expect(files).toEqual(expect.arrayContaining(names.map((name) => join(out, name))));
  const [{ tables }] = await jsonLines(home, ['report', 'show', 'example']);
  expect(tables.filter(({ notes }) => !notes.join().includes('example study'))).toEqual([]);
  expect(existsSync(join(home, 'runs'))).toBe(false);
});

test("its runs fill no cell of the user's", () => {
  const workspace = workspaceAt(scratchFolder());
  addExample(workspace);
  expect(runsOfCells(workspace, claims).filter(Boolean)).toEqual([]);
});

test('it is added, mended and removed, and never trains', async () => {
  const home = scratchFolder();
  const [own] = await jsonLines(home, ['run', 'smoke']);
  const [{ cells }] = await jsonLines(home, ['example']);
  rmSync(join(home, 'runs', cells[0].run), { recursive: true });
  for (const args of [
    ['resume', 'example'],
    ['eval', cells[5].run],
    ['export', cells[5].run, 'adapters', '--out', scratchFolder()],
  ])
    expect(await multi2(home, args)).toMatchObject({ code: 2, stderr: expect.stringContaining('no adapters') });
  expect(await jsonLines(home, ['example'])).toMatchObject([{ id: EXAMPLE_GRID, state: 'finished' }]);

  await jsonLines(home, ['example', '--remove']);
  expect([readdirSync(join(home, 'runs')), readdirSync(join(home, 'grids'))]).toEqual([[own.id], []]);
});

// Each archive is a workspace that a released lab stored, with what that lab showed of it. They are never made again.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { RunSummary } from '../../src/contract/run.ts';
import { openLab } from '../../src/main/lab.ts';
import { jsonLines } from '../cli/support.ts';
import { scratchFolder } from '../support/scratch.ts';

const FIXTURES = join(import.meta.dirname, 'fixtures');

function unpack(archive: string) {
  const folder = scratchFolder();
  execFileSync('tar', ['-xzf', '-'], { cwd: folder, input: readFileSync(join(FIXTURES, archive)) });
  const shown = (name: string) => JSON.parse(readFileSync(join(folder, 'shown', `${name}.json`), 'utf8'));
  const runIn = (state: string): RunSummary => shown('runs').find((run: RunSummary) => run.state === state);
  return { folder, home: join(folder, 'workspace'), shown, runIn };
}

const linesOf = (home: string, id: string, log: string) =>
  readFileSync(join(home, 'runs', id, `${log}.jsonl`), 'utf8')
    .trimEnd()
    .split('\n');

describe.each(readdirSync(FIXTURES).filter((name) => name.endsWith('.tar.gz')))('the workspace of %s', (archive) => {
  test('shows all that its release showed', async () => {
    const { home, shown, runIn } = unpack(archive);
    const lists = { runs: ['runs'], grids: ['grids'], datasets: ['data', 'list'], reports: ['report', 'list'] };
    for (const [name, command] of Object.entries(lists)) {
      expect(await jsonLines(home, command), name).toMatchObject([shown(name)]);
    }
    expect(await jsonLines(home, ['report', 'show', 'kept'])).toMatchObject([{ runs: 1 }]);

    const { id } = runIn('finished');
    const lab = await openLab({ home });
    const losses = linesOf(home, id, 'metrics')
      .map((line) => JSON.parse(line))
      .filter(({ stage }) => stage === 'planner');
    expect((await lab.curves(id, { stage: 'planner' })).curves.loss).toEqual({
      x: losses.map(({ step }) => step),
      y: losses.map(({ values }) => expect.closeTo(values.loss, 3)),
    });
    const [{ name, episodes: total }] = shown('datasets');
    expect(await lab.datasetRows(name, {}, total - 1, 5)).toMatchObject({ total, rows: [{ index: total - 1 }] });
    const episodes = await lab.listEpisodes(id, {});
    expect(episodes).toHaveLength(linesOf(home, id, 'rollouts').length);
    expect((await lab.getEpisode(id, episodes[0].id)).segments).not.toHaveLength(0);
    await lab.close();
  });

  test('evaluates its adapters, and resumes its grid from the checkpoint', async () => {
    const { home, shown, runIn } = unpack(archive);
    expect(await jsonLines(home, ['eval', runIn('finished').id, '--split', 'id'])).toMatchObject([
      { state: 'finished', results: [{ stage: 'online', split: 'id', episodes: 2 }] },
    ]);

    const { id } = runIn('stopped');
    const before = linesOf(home, id, 'metrics');
    const [{ id: grid, cells }] = shown('grids');
    expect(await jsonLines(home, ['resume', grid])).toMatchObject([
      { state: 'finished', cells: cells.map(({ run }: { run: string }) => ({ run })) },
    ]);
    // The rows hold speeds, so a run that had started again could not have written the same ones.
    const after = linesOf(home, id, 'metrics');
    expect(after.slice(0, before.length)).toEqual(before);
    const updates = after
      .map((line) => JSON.parse(line))
      .filter((row) => row.stage === 'online' && 'loss' in row.values);
    expect(updates.map(({ step }) => step)).toEqual(Array.from({ length: 12 }, (_, index) => index + 1));
  });
});

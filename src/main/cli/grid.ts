import { InputError } from '../../contract/errors.ts';
import { EXAMPLE, EXAMPLE_GRID } from '../../contract/example.ts';
import type { Grid } from '../../contract/grid.ts';
import { formatInterval, formatPoints } from '../../reports/format.ts';
import { addExample, removeExample } from '../example.ts';
import { requireGrid, runsOfCells, type StoredGrid } from '../grids.ts';
import { openLab } from '../lab.ts';
import { inTurns } from '../scheduler/turns.ts';
import { gridStatus } from '../studies.ts';
import type { CliContext } from './context.ts';
import { follow, onInterrupt } from './follow.ts';
import { formatTable } from './terminal.ts';

function describeGrid({ id, name, state, cells, results }: Grid): string {
  const open = cells.filter((cell) => cell.state !== 'finished');
  const lines = [`Grid ${id} (${name}): ${state}, ${cells.length - open.length} of ${cells.length} cells finished`];
  const rows = results.map(({ variant, model, benchmark, split, seeds, episodes, performance, interval }) => [
    ...[variant, model, benchmark, split, String(seeds), String(episodes)],
    `${formatPoints(performance).padStart(5)} ${formatInterval(interval)}`,
  ]);
  const header = ['Variant', 'Model', 'Benchmark', 'Split', 'Seeds', 'n', 'Performance [95%]'];
  if (rows.length > 0)
    lines.push(
      '',
      formatTable([header, ...rows], [4, 5]),
      '',
      `Export with: multi2 export ${id} bundle --out <folder>`,
    );
  const started = open.flatMap(({ run, state, variant, benchmark, seed }) =>
    run ? [[run, state, variant, benchmark, `seed ${seed}`]] : [],
  );
  if (started.length > 0) lines.push('', formatTable(started));
  if (open.length > 0 && state !== 'running') lines.push('', `Run what is missing or failed with: multi2 resume ${id}`);
  return lines.join('\n');
}

export function showGrid(context: CliContext, grid: StoredGrid): Grid {
  const status = gridStatus(context.workspace, grid);
  context.print(status, describeGrid(status));
  return status;
}

export function example(context: CliContext, { remove }: { remove?: boolean }): void {
  if (remove) {
    removeExample(context.workspace);
    return context.print({ removed: EXAMPLE }, 'The workspace no longer holds the example.');
  }
  addExample(context.workspace);
  showGrid(context, requireGrid(context.workspace, EXAMPLE_GRID));
}

export async function runGrid(context: CliContext, grid: StoredGrid, options: { now?: boolean }): Promise<void> {
  const lab = await openLab(options);
  const queued = lab.dispatcher.fill(grid);
  onInterrupt(context, grid.id, () => queued.then(() => lab.dispatcher.stopGrid(grid)));
  await queued;
  context.note(`Grid ${grid.id} (${grid.name}) has ${grid.cells.length} cells. Ctrl-C stops it at a checkpoint.`);

  const cells = inTurns(grid.cells);
  for (const [index, run] of runsOfCells(context.workspace, { cells }).entries()) {
    if (!run || run.state === 'finished') continue;
    const { variant, experiment } = cells[index];
    if ((await lab.getRun(run.folder.id)).state === 'stopped') continue;
    context.note(
      `Cell ${index + 1} of ${cells.length}: ${variant} on ${experiment.benchmark.name}, seed ${experiment.seed}`,
    );
    const { state, error, progress } = await follow(context, lab, run.folder.id);
    // Bad input at set-up, such as missing games, would fail cell after cell.
    if (error?.input && progress?.stage === 'setup') {
      await lab.dispatcher.stopGrid(grid);
      throw new InputError(error.message);
    }
    if (state !== 'finished' && state !== 'stopped')
      context.note(`error: ${error?.message ?? 'The runner died, perhaps for lack of memory.'}`);
  }
  if (showGrid(context, grid).state === 'failed') process.exitCode = 1;
}

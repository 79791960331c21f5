// Runs a grid's missing cells, one after another.
import { InputError } from '../../contract/errors.ts';
import type { Grid } from '../../contract/grid.ts';
import { isLive, type Run } from '../../contract/run.ts';
import { formatInterval, formatPoints } from '../../reports/format.ts';
import { hasStopRequest, runsOfCells, setStopRequest, type StoredGrid } from '../grids.ts';
import { openLab } from '../lab.ts';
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

/** Asks the cell at work to stop at a checkpoint, and keeps the next from starting. */
export async function stopGrid(context: CliContext, grid: StoredGrid): Promise<string[]> {
  setStopRequest(context.workspace, grid.id, true);
  const lab = await openLab();
  const live = runsOfCells(context.workspace, grid.cells).flatMap((run) =>
    run && isLive(run.state) ? run.folder.id : [],
  );
  for (const id of live) await lab.stopRun(id);
  return live;
}

export async function runGrid(context: CliContext, grid: StoredGrid, options: { now?: boolean }): Promise<void> {
  const { workspace } = context;
  const lab = await openLab(options);
  setStopRequest(workspace, grid.id, false);
  onInterrupt(context, grid.id, () => stopGrid(context, grid));
  context.note(`Grid ${grid.id} (${grid.name}) has ${grid.cells.length} cells. Ctrl-C stops it at a checkpoint.`);

  let runs = runsOfCells(workspace, grid.cells);
  // A model that cannot be had is found now, and not after the cells before it.
  for (const [index, { experiment }] of grid.cells.entries()) if (!runs[index]) await lab.checkModel(experiment);

  for (const [index, { variant, experiment }] of grid.cells.entries()) {
    if (hasStopRequest(workspace, grid.id)) break;
    // An earlier cell, or another grid, may have had the same settings.
    if (runs[index]?.state !== 'finished') runs = runsOfCells(workspace, grid.cells);
    const found = runs[index];
    if (found?.state === 'finished') continue;
    context.note(
      `Cell ${index + 1} of ${grid.cells.length}: ${variant} on ${experiment.benchmark.name}, seed ${experiment.seed}`,
    );

    let run: Pick<Run, 'id'> | undefined = found?.folder;
    if (!run) run = await lab.startExperiment(experiment, { reuse: true });
    else if (found && !isLive(found.state)) await lab.resumeRun(run.id);
    if (hasStopRequest(workspace, grid.id)) await lab.stopRun(run.id);
    const { state, error, progress } = await follow(context, lab, run.id);
    // Bad input at set-up, such as missing games, would fail cell after cell.
    if (error?.input && progress?.stage === 'setup') throw new InputError(error.message);
    if (state === 'stopped') break;
    if (state !== 'finished')
      context.note(`error: ${error?.message ?? 'The runner died, perhaps for lack of memory.'}`);
  }
  if (showGrid(context, grid).state === 'failed') process.exitCode = 1;
}

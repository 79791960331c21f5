import { existsSync, rmSync } from 'node:fs';
import type { Run } from '../../contract/run.ts';
import { runFolderAt } from '../../runs/folder.ts';
import { draftOf } from '../drafts.ts';
import { experimentOf, readSource } from '../experiments.ts';
import { isGrid, planGrid } from '../grid-plan.ts';
import { findGrid, listGrids, storeGrid } from '../grids.ts';
import { openLab } from '../lab.ts';
import { parseAssignment } from '../settings.ts';
import { gridStatus } from '../studies.ts';
import type { CliContext } from './context.ts';
import { attend, checkOutcome, follow } from './follow.ts';
import { runGrid, showGrid } from './grid.ts';
import { describeRun, describeRuns } from './describe.ts';
import { formatTable } from './terminal.ts';

function conclude(context: CliContext, run: Run): void {
  checkOutcome(context, run, run);
  context.print(run, describeRun({ ...run, error: null }));
}

export async function run(
  context: CliContext,
  name: string,
  options: { set?: string[]; now?: boolean; reuse?: boolean },
): Promise<void> {
  const [source, overrides] = [readSource(name), (options.set ?? []).map(parseAssignment)];
  if (isGrid(source)) {
    const [plan, draft] = [planGrid(source, overrides), overrides.length === 0 ? draftOf(source) : undefined];
    return runGrid(context, storeGrid(context.workspace, plan, draft), options);
  }
  const experiment = experimentOf(source, overrides);
  const lab = await openLab(options);
  const { id } = await lab.dispatcher.start(experiment, options.reuse);
  const ended = await attend(context, lab, id, `Run ${id} (${experiment.name}). Ctrl-C stops it at a checkpoint.`);
  // Bad input that showed only during set-up: the run holds nothing, and what it downloaded is cached elsewhere.
  const empty = ended.progress?.stage === 'setup' && !existsSync(runFolderAt(ended.folder).checkpoint);
  if (ended.error?.input && empty) rmSync(ended.folder, { recursive: true, maxRetries: 5 });
  conclude(context, ended);
}

export async function resume(context: CliContext, id: string, options: { now?: boolean }): Promise<void> {
  const grid = findGrid(context.workspace, id);
  if (grid) return runGrid(context, grid, options);
  const lab = await openLab(options);
  const resumed = await lab.resumeRun(id);
  if (resumed.state === 'finished') return conclude(context, resumed);
  conclude(context, await attend(context, lab, resumed.id, `Resuming run ${resumed.id} (${resumed.name}).`));
}

export async function show(context: CliContext, id: string, options: { follow?: boolean }): Promise<void> {
  const grid = findGrid(context.workspace, id);
  if (grid) return void showGrid(context, grid);
  const lab = await openLab();
  const shown = options.follow ? await follow(context, lab, id) : await lab.getRun(id);
  context.print(shown, describeRun(shown));
}

export async function stop(context: CliContext, id: string): Promise<void> {
  const [lab, grid] = [await openLab(), findGrid(context.workspace, id)];
  for (const each of grid ? await lab.dispatcher.stopGrid(grid) : [await lab.stopRun(id)])
    await follow(context, lab, each.id);
  await show(context, id, {});
}

export async function list(context: CliContext): Promise<void> {
  const runs = await (await openLab()).listRuns();
  context.print(runs, describeRuns(runs));
}

export async function queue(context: CliContext, { first }: { first?: string }): Promise<void> {
  const lab = await openLab();
  if (first !== undefined) await lab.moveInQueue(first, 0);
  const [jobs, names] = [await lab.queue(), new Map((await lab.listRuns()).map(({ id, name }) => [id, name]))];
  const rows = jobs.map(({ runId, kind, started }) => [
    runId,
    names.get(runId) ?? '',
    kind,
    started ? 'running' : 'queued',
  ]);
  context.print(jobs, rows.length > 0 ? formatTable([['Id', 'Name', 'Job', 'State'], ...rows]) : 'The queue is empty.');
}

export function grids(context: CliContext): void {
  const all = listGrids(context.workspace, context.note).map((grid) => gridStatus(context.workspace, grid));
  const rows = all.map(({ id, name, state, cells }) => [
    id,
    name,
    state,
    `${cells.filter((cell) => cell.state === 'finished').length}/${cells.length}`,
  ]);
  context.print(
    all,
    rows.length > 0
      ? formatTable([['Id', 'Name', 'State', 'Cells'], ...rows])
      : 'No grids yet. Start one with: multi2 run smoke-study',
  );
}

import type { GridList, ReportOutline } from '../../contract/api/studies.ts';
import type { Grid } from '../../contract/grid.ts';
import type { ReportSettings } from '../../contract/report.ts';
import { figuresOf } from '../../reports/figures/index.ts';
import { tablesOf } from '../../reports/tables/index.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { fileOf, gatherFiles, studyOf } from '../export/gather.ts';
import { findRuns, listGrids, requireGrid, runsOfCells } from '../grids.ts';
import { gridProgress, gridStatus } from '../studies.ts';

const tasks = {
  grids(workspace: Workspace): GridList {
    const faults: string[] = [];
    const grids = listGrids(workspace, (fault) => faults.push(fault));
    const runs = grids.length > 0 ? findRuns(workspace) : [];
    return { grids: grids.map((grid) => gridProgress(grid, runsOfCells(workspace, grid, runs))), faults };
  },

  grid: (workspace: Workspace, id: string): Grid => gridStatus(workspace, requireGrid(workspace, id)),

  outline(workspace: Workspace, report: ReportSettings): ReportOutline {
    const study = studyOf(workspace, report);
    const figures = figuresOf(study, report).flatMap((planned) => planned.build() ?? []);
    return {
      runs: study.runs.length,
      tables: tablesOf(study, report).map(({ data, ...shown }) => shown),
      figures: figures.map(({ id, title, notes }) => ({ id, title, notes })),
    };
  },

  file: fileOf,
  files: gatherFiles,
};
export type Tasks = typeof tasks;

export default function perform({ name, args }: { name: keyof Tasks; args: unknown[] }): unknown {
  return Reflect.apply(tasks[name], undefined, args);
}

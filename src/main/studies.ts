// Gathers the finished runs that a report or a grid stands on.
import { InputError } from '../contract/errors.ts';
import { EXAMPLE, EXAMPLE_GRID } from '../contract/example.ts';
import type { Grid } from '../contract/grid.ts';
import { metricRowSchema, recordedRolloutSchema } from '../contract/journal.ts';
import { METHODS } from '../contract/methods.ts';
import type { RunRecord } from '../contract/report.ts';
import { isLive, type Provenance } from '../contract/run.ts';
import { finalResults, Study } from '../reports/study.ts';
import { readJson, searchLog } from '../runs/files.ts';
import { readEvaluations, readMetrics } from '../runs/logs.ts';
import type { Workspace } from '../runs/workspace.ts';
import { shippedExample } from './example.ts';
import { findRuns, listGrids, runsOfCells, type FoundRun, type StoredGrid } from './grids.ts';

function recordOf({ folder, createdAt, experiment }: FoundRun, variant = METHODS[experiment.method].title): RunRecord {
  return {
    id: folder.id,
    variant,
    createdAt,
    experiment,
    evaluations: readEvaluations(folder),
    metrics: () => readMetrics(folder),
    curve: () => searchLog(folder.metrics, metricRowSchema, ['validationPerformance', 'environmentSteps']),
    rollout: ({ taskId, stage, split }) =>
      searchLog(folder.rollouts, recordedRolloutSchema, [JSON.stringify(taskId)]).find(
        (row) => row.taskId === taskId && row.stage === stage && row.split === split && row.step === undefined,
      ),
    provenance: () => readJson(folder.provenance) as Provenance | undefined,
  };
}

const isFinished = ({ state }: FoundRun): boolean => state === 'finished';

function recordsOfCells({ cells }: StoredGrid, runs: (FoundRun | undefined)[], counts = isFinished): RunRecord[] {
  return runs.flatMap((run, index) => (run && counts(run) ? recordOf(run, cells[index].variant) : []));
}

/** `runs` are those of the cells, in order. */
export function gridProgress(grid: StoredGrid, runs: (FoundRun | undefined)[]): Omit<Grid, 'results'> {
  const cells = grid.cells.map(({ variant, experiment: { method, model, benchmark, seed } }, index) => ({
    variant,
    method,
    model,
    benchmark: benchmark.name,
    seed,
    run: runs[index]?.folder.id ?? null,
    state: runs[index]?.state ?? ('missing' as const),
  }));
  const open = cells.map(({ state }) => state).filter((state) => state !== 'finished');
  let state: Grid['state'] = open.length === 0 ? 'finished' : 'stopped';
  if (open.some((each) => each === 'failed' || each === 'interrupted')) state = 'failed';
  if (open.some((each) => each !== 'missing' && isLive(each))) state = 'running';
  const { id, name, createdAt } = grid;
  return { id, name, createdAt, state, cells };
}

export function gridStatus(workspace: Workspace, grid: StoredGrid): Grid {
  const runs = runsOfCells(workspace, grid);
  return { ...gridProgress(grid, runs), results: finalResults(new Study(recordsOfCells(grid, runs))) };
}

/** A source is a grid, an experiment's name, or a run's id or its start. The example is there in any workspace. */
export function recordsOf(workspace: Workspace, sources: readonly string[], counts = isFinished): RunRecord[] {
  const [grids, runs] = [listGrids(workspace, console.error), findRuns(workspace)];
  return sources.flatMap((source) => {
    const grid = grids.find(({ id, name }) => id === source || name === source);
    if (grid) return recordsOfCells(grid, runsOfCells(workspace, grid, runs), counts);
    const named = runs.filter(({ experiment }) => experiment.name === source);
    const byId = runs.filter(({ folder }) => folder.id.startsWith(source));
    if (named.length === 0 && source === EXAMPLE) return recordsOf(shippedExample(), [EXAMPLE_GRID], counts);
    if (named.length === 0 && byId.length !== 1) {
      throw new InputError(
        `${JSON.stringify(source)} names no report, grid, experiment or single run. \`multi2 runs\` lists them.`,
      );
    }
    return (named.length > 0 ? named.reverse() : byId).filter(counts).map((run) => recordOf(run));
  });
}

// A stored grid is only its list of cells. A cell's run is whichever has its settings, so grids share their runs.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import type { Draft } from '../contract/api/drafts.ts';
import { InputError } from '../contract/errors.ts';
import { isExample } from '../contract/example.ts';
import { experimentSchema, type Experiment } from '../contract/experiment.ts';
import type { Cell, GridPlan } from '../contract/grid.ts';
import { isLive, type RunState } from '../contract/run.ts';
import { newestAttempt, runStatus } from '../runs/attempts.ts';
import { readJson, refuseNewer, stampOf, writeJson } from '../runs/files.ts';
import { listRunFolders, readRunRecord, type RunFolder } from '../runs/folder.ts';
import type { Workspace } from '../runs/workspace.ts';

const GRID_VERSION = 1;

const storedSchema = z.object({
  version: z.literal(GRID_VERSION),
  name: z.string(),
  /** When it was last run, which makes it the one that its name means. */
  createdAt: z.iso.datetime(),
  cells: z.array(z.object({ variant: z.string(), experiment: experimentSchema })),
  /** What it was made from, so that a form can extend it. */
  draft: z.custom<Draft>().optional(),
});

export interface StoredGrid extends GridPlan {
  id: string;
  createdAt: string;
  draft?: Draft;
}

export interface FoundRun {
  folder: RunFolder;
  createdAt: string;
  experiment: Experiment;
  /** The hash of its settings. */
  key: string;
  state: RunState;
}

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** Names and descriptions change no result. */
export const settingsKey = (experiment: Experiment): string => hashOf({ ...experiment, name: '', description: '' });

const pathOf = ({ grids }: Workspace, id: string): string => join(grids, `${id}.json`);

export function storeGrid(workspace: Workspace, plan: GridPlan, draft?: Draft): StoredGrid {
  const [id, createdAt] = [hashOf(plan).slice(0, 10), new Date().toISOString()];
  writeJson(pathOf(workspace, id), { version: GRID_VERSION, createdAt, ...plan, draft });
  return { id, createdAt, ...plan };
}

function readGrid(workspace: Workspace, id: string): StoredGrid {
  const path = pathOf(workspace, id);
  const stored = readJson(path);
  refuseNewer(stored, GRID_VERSION, path);
  const grid = storedSchema.safeParse(stored).data;
  if (grid) return { id, ...grid };
  throw new InputError(`${path} is damaged. Delete it and run the grid's file again: its runs are kept.`);
}

/** Newest first. One that cannot be read is passed to `onFault`, and does not hide the others. */
export function listGrids(workspace: Workspace, onFault?: (message: string) => void): StoredGrid[] {
  const files = existsSync(workspace.grids) ? readdirSync(workspace.grids) : [];
  return files
    .flatMap((file) => /^(\w+)\.json$/.exec(file)?.[1] ?? [])
    .flatMap((id) => {
      try {
        return readGrid(workspace, id);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        onFault?.(error.message);
        return [];
      }
    })
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** By its id, or the newest of that name. */
export function findGrid(workspace: Workspace, reference: string): StoredGrid | undefined {
  if (/^\w+$/.test(reference) && existsSync(pathOf(workspace, reference))) return readGrid(workspace, reference);
  // The unreadable one may be the newest of that name, so that is said.
  return listGrids(workspace, console.error).find(({ name }) => name === reference);
}

export function requireGrid(workspace: Workspace, reference: string): StoredGrid {
  const grid = findGrid(workspace, reference);
  if (!grid) throw new InputError(`There is no grid ${JSON.stringify(reference)}.`);
  return grid;
}

/** By folder. A grid's screen asks again and again, and a run at rest reads the same each time. */
const runsAtRest = new Map<string, { stamp: string; run: FoundRun }>();

function readRun(folder: RunFolder): FoundRun {
  const stamp = `${newestAttempt(folder)} ${stampOf(folder.attempts)} ${stampOf(folder.record)}`;
  const known = runsAtRest.get(folder.path);
  if (known?.stamp === stamp) return known.run;
  const record = readRunRecord(folder);
  const run = { folder, ...record, key: settingsKey(record.experiment), state: runStatus(folder).state };
  if (!isLive(run.state)) runsAtRest.set(folder.path, { stamp, run });
  return run;
}

/** Every run that can be read, newest first. */
export function findRuns(workspace: Workspace): FoundRun[] {
  const runs = listRunFolders(workspace.runs).flatMap((folder) => {
    try {
      return readRun(folder);
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return runs.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** When the user's own files behind an experiment last changed. An earlier run is not of the same inputs. */
function inputsChangedAt({ datasets }: Workspace, { model, data, benchmark }: Experiment): number {
  const paths = [
    ...(isAbsolute(model) && existsSync(model) ? readdirSync(model).map((file) => join(model, file)) : []),
    ...(data.dataset === undefined ? [] : [join(datasets, data.dataset)]),
    ...(benchmark.name === 'module' && benchmark.path ? [benchmark.path] : []),
  ];
  return Math.max(0, ...paths.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
}

/** Each cell's run: a finished one if there is any, or else the newest. The example's runs and the user's never mix. */
export function runsOfCells(
  workspace: Workspace,
  { id = '', cells }: { id?: string; cells: readonly Cell[] },
  runs = findRuns(workspace),
): (FoundRun | undefined)[] {
  const eligible = runs.filter(({ folder }) => isExample(folder.id) === isExample(id));
  const byKey = Map.groupBy(eligible, ({ key }) => key);
  return cells.map(({ experiment }) => {
    const since = inputsChangedAt(workspace, experiment);
    const matching = byKey.get(settingsKey(experiment))?.filter(({ createdAt }) => Date.parse(createdAt) + 1 >= since);
    return matching?.find(({ state }) => state === 'finished') ?? matching?.at(0);
  });
}

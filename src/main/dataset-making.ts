// Imports and generates datasets, for the command line and the screens alike.
import { basename, resolve } from 'node:path';
import { withBenchmark } from '../benchmarks/index.ts';
import { listTasks } from '../benchmarks/scienceworld/tasks.ts';
import type { ImportRequest, Storing } from '../contract/api/datasets.ts';
import type { Dataset } from '../contract/dataset.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import { isOwnEnvironment } from '../datasets/conventions.ts';
import { generateDataset } from '../datasets/generate.ts';
import { importDataset } from '../datasets/import.ts';
import { DATA_FILE } from '../datasets/rows.ts';
import { nameLike, type Destination } from '../datasets/store.ts';
import { testSplitsOf, type TestTasks } from '../datasets/summary.ts';
import type { Workspace } from '../runs/workspace.ts';
import type { OnProgress } from './chores.ts';
import { readTasks } from './evaluations.ts';
import { resolveBenchmark } from './settings.ts';

interface Host {
  workspace: Workspace;
  onProgress: OnProgress;
}

interface ImportHost extends Host {
  onBadRow(message: string): void;
  /** The benchmark's settings, as after `--set`. */
  assignments?: string[];
  /** What to record as the source, where that was a copy. */
  origin?: string;
}

function destinationOf({ datasets }: Workspace, { name, replace }: Storing, wish: string): Destination {
  const place = { datasetsFolder: datasets, replace };
  return { ...place, name: name ?? nameLike(wish, place) };
}

async function testTasksInFile({ testTasks: file }: Storing): Promise<TestTasks | undefined> {
  if (file === undefined) return undefined;
  const sets = { [basename(file)]: await readTasks(file) };
  return () => Promise.resolve(sets);
}

export async function importInto(request: ImportRequest, host: ImportHost): Promise<Dataset> {
  const { workspace, onProgress, assignments, origin } = host;
  const { source, benchmark, rule } = request;
  const testSplits: TestTasks = async (name) => {
    if (isOwnEnvironment(name) && !assignments) {
      throw new InputError('Give the test tasks with --test-tasks, or the settings of the environment with --set.');
    }
    const settings = resolveBenchmark(name, assignments ?? []);
    // Loading ScienceWorld needs Java and a download, and its splits need neither.
    if (settings.name === 'scienceworld') return { id: listTasks('id', settings), ood: listTasks('ood', settings) };
    return withBenchmark(settings, { dataFolder: workspace.benchmarks, onProgress }, testSplitsOf);
  };
  return importDataset({
    ...destinationOf(workspace, request, basename(resolve(source)).replace(DATA_FILE, '')),
    ...{ source, origin, benchmark, rule, onProgress },
    testTasks: (await testTasksInFile(request)) ?? testSplits,
    onBadRow: request.skipBadRows ? host.onBadRow : undefined,
  });
}

export async function generateInto(
  experiment: Experiment,
  storing: Storing,
  { workspace, onProgress }: Host,
): Promise<Dataset> {
  const inFile = await testTasksInFile(storing);
  return withBenchmark(experiment.benchmark, { dataFolder: workspace.benchmarks, onProgress }, (benchmark) =>
    generateDataset(experiment, benchmark, {
      ...destinationOf(workspace, storing, `${experiment.benchmark.name}-expert`),
      testTasks: inFile ?? (() => testSplitsOf(benchmark)),
      onProgress: (done, total) => onProgress('Generating', done, total),
    }),
  );
}

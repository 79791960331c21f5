// The actions of `multi2 data`.
import { basename, resolve } from 'node:path';
import { listTasks } from '../../benchmarks/scienceworld/tasks.ts';
import type { Dataset, Overlap, Rule, Spread } from '../../contract/dataset.ts';
import { InputError } from '../../contract/errors.ts';
import type { BenchmarkName } from '../../contract/experiment.ts';
import { isOwnEnvironment } from '../../datasets/conventions.ts';
import { exportDataset } from '../../datasets/export.ts';
import { generateDataset } from '../../datasets/generate.ts';
import { importDataset } from '../../datasets/import.ts';
import { DATA_FILE } from '../../datasets/rows.ts';
import { datasetNames, nameLike, readDataset, type Destination } from '../../datasets/store.ts';
import { testSplitsOf, type TestTasks } from '../../datasets/summary.ts';
import { parseAssignment, resolveExperiment } from '../settings.ts';
import type { CliContext } from './context.ts';
import { readTasks } from './eval.ts';
import { formatTable } from './terminal.ts';

interface StoreFlags {
  name?: string;
  replace?: boolean;
  testTasks?: string;
  set?: string[];
}

export interface ImportFlags extends StoreFlags {
  benchmark?: BenchmarkName;
  rule?: Rule;
  skipBadRows?: boolean;
}

export interface GenerateFlags extends StoreFlags {
  benchmark: BenchmarkName;
  episodes?: string;
  mistakeRate?: string;
  seed?: string;
}

const RULES: Record<Rule, string> = {
  paper: "cut by the paper's rule. Training on it needs the setting benchmark.subgoals=paper",
  recursive: 'cut by the recursive rule',
  benchmark: "cut by the benchmark's rule",
  recorded: 'with its recorded sub-goals',
  whole: 'not cut: each episode is one sub-goal, the task itself',
};

export async function importData(context: CliContext, source: string, flags: ImportFlags): Promise<void> {
  exitOnInterrupt();
  const testSplits: TestTasks = async (name) => {
    if (isOwnEnvironment(name) && !flags.set) {
      throw new InputError('Give the test tasks with --test-tasks, or the settings of the environment with --set.');
    }
    const settings = await context.benchmarkSettings(name, flags.set);
    // Loading ScienceWorld needs Java and a download, and its splits need neither.
    if (settings.name === 'scienceworld') return { id: listTasks('id', settings), ood: listTasks('ood', settings) };
    return context.withBenchmark(settings, testSplitsOf);
  };
  const dataset = await importDataset({
    ...destinationOf(context, flags, basename(resolve(source)).replace(DATA_FILE, '')),
    source,
    benchmark: flags.benchmark,
    rule: flags.rule,
    testTasks: (await testTasksInFile(flags)) ?? testSplits,
    onBadRow: flags.skipBadRows ? (message) => context.note(`Left out ${message}`) : undefined,
    onProgress: context.progress.update,
  });
  context.print(dataset, describe(dataset));
}

export async function generateData(context: CliContext, flags: GenerateFlags): Promise<void> {
  exitOnInterrupt();
  const given = { 'data.episodes': flags.episodes, 'data.mistakeRate': flags.mistakeRate, seed: flags.seed };
  const experiment = resolveExperiment(
    { benchmark: await context.benchmarkSettings(flags.benchmark, flags.set) },
    Object.entries(given).flatMap(([path, text]) => (text === undefined ? [] : [parseAssignment(`${path}=${text}`)])),
  );
  const inFile = await testTasksInFile(flags);
  const dataset = await context.withBenchmark(experiment.benchmark, (benchmark) =>
    generateDataset(experiment, benchmark, {
      ...destinationOf(context, flags, `${flags.benchmark}-expert`),
      testTasks: inFile ?? (() => testSplitsOf(benchmark)),
      onProgress: (done, total) => context.progress.update('Generating', done, total),
    }),
  );
  context.print(dataset, describe(dataset));
}

export async function exportData(context: CliContext, name: string, out: string): Promise<void> {
  exitOnInterrupt();
  const { datasets } = context.workspace;
  const dataset = await readDataset(datasets, name);
  const exported = await exportDataset(datasets, dataset, resolve(out), (done, total) =>
    context.progress.update('Exporting', done, total),
  );
  if (exported.unmarkedMistakes > 0) {
    context.note(`The layout cannot mark mistakes: SFT on these files would imitate ${exported.unmarkedMistakes}.`);
  }
  const { episodes, plannerRows, executorRows } = dataset;
  const [planner, executor] = exported.files;
  context.print(
    { name, episodes, plannerRows, executorRows, ...exported },
    `${plannerRows} planner rows: ${planner}\n${executorRows} executor rows: ${executor}`,
  );
}

export async function listData(context: CliContext, name?: string): Promise<void> {
  const folder = context.workspace.datasets;
  if (name !== undefined) {
    const dataset = await readDataset(folder, name);
    return context.print(dataset, describe(dataset));
  }
  const datasets: Dataset[] = [];
  for (const each of await datasetNames(folder)) {
    try {
      datasets.push(await readDataset(folder, each));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.note(error.message);
    }
  }
  const rows = datasets.map(({ name, benchmark, rule, episodes, executorRows, steps }) =>
    [name, benchmark, rule, episodes, executorRows, steps].map(String),
  );
  context.print(
    datasets,
    rows.length > 0
      ? formatTable([['Name', 'Benchmark', 'Rule', 'Episodes', 'Sub-goals', 'Steps'], ...rows], [3, 4, 5])
      : 'No datasets yet. Add one with `multi2 data import` or `multi2 data generate`.',
  );
}

/** A signal's default ending skips the exit handlers, and so would leave the half-written folder behind. */
function exitOnInterrupt(): void {
  process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
}

function destinationOf({ workspace }: CliContext, { name, replace }: StoreFlags, wish: string): Destination {
  const place = { datasetsFolder: workspace.datasets, replace };
  return { ...place, name: name ?? nameLike(wish, place) };
}

async function testTasksInFile({ testTasks: file }: StoreFlags): Promise<TestTasks | undefined> {
  if (file === undefined) return undefined;
  const sets = { [basename(file)]: await readTasks(file) };
  return () => Promise.resolve(sets);
}

function describe(dataset: Dataset): string {
  const spread = ({ least, median, mean, most }: Spread): string =>
    `${least} to ${most}, median ${median}, mean ${mean.toFixed(1)}`;
  const rows = [
    ['Source', dataset.source],
    ['Episodes', `${dataset.episodes} (planner rows), ${dataset.solved} solved`],
    ['Sub-goals', `${dataset.executorRows} (executor rows)`],
    ['Commands', `${dataset.steps}, ${dataset.failedCommands} failed`],
    ['Steps an episode', spread(dataset.stepsPerEpisode)],
    ['Sub-goals an episode', spread(dataset.subgoalsPerEpisode)],
    ['Steps a sub-goal', spread(dataset.stepsPerSubgoal)],
    ...describeOverlap(dataset.overlap).map((line) => ['Test overlap', line]),
    ...Object.entries(dataset.notes).map(([note, count]) => ['Note', `${count} × ${note}`]),
  ];
  return `${dataset.name}: ${dataset.benchmark}, ${RULES[dataset.rule]}.\n${formatTable(rows)}`;
}

function describeOverlap(overlap: Overlap): string[] {
  if (!overlap.checked) return [`not checked. ${overlap.reason}`];
  const lines = overlap.sets.map(
    ({ name, testTasks, sharedTasks, episodes }) =>
      `${name}: ${sharedTasks} of ${testTasks} tasks by ${overlap.by}, in ${episodes} episodes`,
  );
  return overlap.unidentified > 0
    ? [...lines, `not checked for ${overlap.unidentified} episodes with no task id`]
    : lines;
}

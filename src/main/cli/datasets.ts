// The actions of `multi2 data`.
import { resolve } from 'node:path';
import type { ImportRequest, Storing } from '../../contract/api/datasets.ts';
import type { Dataset, Spread } from '../../contract/dataset.ts';
import type { BenchmarkName } from '../../contract/experiment.ts';
import { exportDataset } from '../../datasets/export.ts';
import { listDatasets, readDataset } from '../../datasets/store.ts';
import { describeOverlap, RULE_TITLES } from '../../reports/format.ts';
import { generateInto, importInto } from '../dataset-making.ts';
import { adoptPreferences } from '../preferences.ts';
import { parseAssignment, resolveExperiment } from '../settings.ts';
import type { CliContext } from './context.ts';
import { formatTable } from './terminal.ts';

export interface ImportFlags extends Omit<ImportRequest, 'source'> {
  set?: string[];
}

export interface GenerateFlags extends Storing {
  set?: string[];
  benchmark: BenchmarkName;
  episodes?: string;
  mistakeRate?: string;
  seed?: string;
}

export async function importData(context: CliContext, source: string, flags: ImportFlags): Promise<void> {
  exitOnInterrupt();
  adoptPreferences(context.workspace);
  const dataset = await importInto(
    { ...flags, source },
    {
      workspace: context.workspace,
      assignments: flags.set,
      onBadRow: (message) => context.note(`Left out ${message}`),
      onProgress: context.progress.update,
    },
  );
  context.print(dataset, describe(dataset));
}

export async function generateData(context: CliContext, flags: GenerateFlags): Promise<void> {
  exitOnInterrupt();
  const given = { 'data.episodes': flags.episodes, 'data.mistakeRate': flags.mistakeRate, seed: flags.seed };
  const experiment = resolveExperiment(
    { benchmark: await context.benchmarkSettings(flags.benchmark, flags.set) },
    Object.entries(given).flatMap(([path, text]) => (text === undefined ? [] : [parseAssignment(`${path}=${text}`)])),
  );
  adoptPreferences(context.workspace);
  const dataset = await generateInto(experiment, flags, {
    workspace: context.workspace,
    onProgress: context.progress.update,
  });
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
  const { datasets, faults } = await listDatasets(folder);
  faults.forEach(context.note);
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
  return `${dataset.name}: ${dataset.benchmark}, ${RULE_TITLES[dataset.rule]}.\n${formatTable(rows)}`;
}

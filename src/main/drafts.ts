// Between a form and the files and commands that say the same.
import { resolve } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import type { Draft, Preview } from '../contract/api/drafts.ts';
import type { Experiment } from '../contract/experiment.ts';
import { gridAxesSchema, type GridAxes, type GridPlan } from '../contract/grid.ts';
import { departuresOf, experimentFields, valueAt, withValue, type Settings } from '../contract/settings.ts';
import { experimentOf, presetIds, readPreset, type Source } from './experiments.ts';
import { isGrid, planGrid } from './grid-plan.ts';

function sourceOf({ preset, grid }: Draft): Source {
  const source =
    preset === undefined ? { written: {}, name: grid ? 'study' : 'experiment', folder: '.' } : readPreset(preset);
  return grid ? { ...source, written: { ...(source.written as Settings), grid } } : source;
}

/** A single experiment is a plan of one cell. */
export function planOf(draft: Draft): GridPlan {
  const [source, overrides] = [sourceOf(draft), Object.entries(draft.changes)];
  if (isGrid(source)) return planGrid(source, overrides);
  const experiment = experimentOf(source, overrides);
  return { name: experiment.name, cells: [{ variant: experiment.name, experiment }] };
}

export const isGridDraft = (draft: Draft): boolean => isGrid(sourceOf(draft));

export function draftOf(source: Source): Draft {
  if (!isGrid(source)) return { changes: departuresOf(experimentOf(source, [])) };
  const [{ experiment }] = planGrid(source, []).cells;
  const { grid, ...own } = source.written as Settings;
  const axes = gridAxesSchema.parse(grid);
  // What a grid's file states goes on top of its benchmarks' presets, even where it is the default.
  const stated = experimentFields(experiment.benchmark.name).flatMap(({ path }) =>
    valueAt(own, path) === undefined ? [] : [[path, valueAt(own, path)]],
  );
  const benchmark = own.benchmark === undefined ? {} : { 'benchmark.name': experiment.benchmark.name };
  const benchmarks = axes.benchmarks?.map((base) => (presetIds().includes(base) ? base : resolve(source.folder, base)));
  return {
    changes: { name: experiment.name, ...benchmark, ...Object.fromEntries(stated) },
    grid: { ...axes, benchmarks },
  };
}

function nested(changes: Settings, base: Settings = {}): Settings {
  return Object.entries(changes).reduce(
    (held, [path, value]) => withValue(held, path.split('.'), value ?? undefined),
    base,
  );
}

function axesAsWritten({ variants, settings = {}, ...plain }: GridAxes): Settings {
  const unlessEmpty = (map: Settings): Settings | undefined => (Object.keys(map).length > 0 ? map : undefined);
  return {
    ...plain,
    variants: variants?.map(({ name, method, set = {} }) =>
      method && !name && !unlessEmpty(set) ? method : { name, method, set: unlessEmpty(set) },
    ),
    settings: unlessEmpty(settings),
  };
}

/** Lists of plain values stand on one line, as people write them. */
function yamlOf(settings: Settings): string {
  const document = new Document(settings);
  visit(document, { Seq: (_, list) => void (list.flow = list.items.every(isScalar)) });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function fileOf(draft: Draft, experiment: Experiment): string {
  const source = sourceOf(draft);
  if (!isGrid(source))
    return yamlOf(nested({ name: experiment.name, description: undefined, ...departuresOf(experiment) }));
  const { grid, ...own } = source.written as Settings;
  const { benchmark, ...rest } = own;
  // Another benchmark starts from its own defaults.
  const base =
    (draft.changes['benchmark.name'] ?? valueAt(benchmark, 'name')) === valueAt(benchmark, 'name') ? own : rest;
  return yamlOf({
    name: experiment.name,
    ...nested(draft.changes, base),
    grid: axesAsWritten(gridAxesSchema.parse(grid)),
  });
}

const forShell = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** As `--set` reads it: plain where that is safe, and otherwise as JSON, which is YAML. */
function assignment([path, value]: [string, unknown]): string {
  const plain = typeof value === 'string' && /^[^\s'"\p{Cc}](\P{Cc}*\S)?$/u.test(value);
  return `${path}=${plain ? value : JSON.stringify(value)}`;
}

export function previewOf(draft: Draft): Preview {
  const { name, cells } = planOf(draft);
  const [{ experiment }] = cells;
  const fileName = `${
    name
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 80) ?? 'experiment'
  }.yaml`;
  // `--set` cannot clear a setting.
  const words =
    draft.preset === undefined || draft.grid || Object.values(draft.changes).includes(null)
      ? [fileName]
      : [draft.preset, ...Object.entries(draft.changes).flatMap((change) => ['--set', assignment(change)])];
  const command = ['multi2', 'run', ...words, ...(draft.reuse && !draft.grid ? ['--reuse'] : [])]
    .map(forShell)
    .join(' ');
  return { experiment, cells: cells.length, fileName, file: fileOf(draft, experiment), command };
}

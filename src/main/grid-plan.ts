// From a file with a `grid` section to its cells.
import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { gridAxesSchema, MAX_CELLS, type Cell, type GridAxes, type GridPlan } from '../contract/grid.ts';
import { METHODS } from '../contract/methods.ts';
import { isSection } from '../contract/settings.ts';
import { readSource, type Source } from './experiments.ts';
import { readAssigned, resolveExperiment, type Override } from './settings.ts';

/** One value of one axis. `label` joins the variant's name. */
interface Choice {
  overrides: Override[];
  label?: string;
}

const AXIS = /^grid\.(?:(variants|models|benchmarks|seeds)|settings\.(.+))$/;
const OWN_AXES = { method: 'variants', model: 'models', seed: 'seeds' };

export const isGrid = ({ written }: Source): boolean => isSection(written) && 'grid' in written;

/** `--set grid.seeds=0,1` replaces an axis, and `--set seed=0` narrows one to a single value. */
function axesOf(written: unknown, overrides: Override[]): GridAxes {
  if (!isSection(written)) throw new InputError('`grid` is a map of axes, such as `seeds: [0, 1, 2]`.');
  const section = structuredClone(written);
  for (const [path, value] of overrides) {
    const [, axis, setting] = AXIS.exec(path) ?? [];
    const values = (): unknown => readAssigned(path, value, { type: 'array' });
    if (axis) section[axis] = values();
    else if (setting) section.settings = { ...(section.settings as object), [setting]: values() };
    else if (path.startsWith('grid'))
      throw new InputError(`A grid has no ${path}. Its axes are ${Object.keys(gridAxesSchema.shape).join(', ')}.`);
    else if (Object.hasOwn(OWN_AXES, path)) section[OWN_AXES[path as keyof typeof OWN_AXES]] = values();
    else if (isSection(section.settings)) Reflect.deleteProperty(section.settings, path);
  }
  const { data, error } = gridAxesSchema.safeParse(section);
  if (data) return data;
  throw new InputError(`${z.core.toDotPath(['grid', ...error.issues[0].path])}: ${error.issues[0].message}.`);
}

const describe = (path: string, value: unknown): string =>
  `${path} = ${typeof value === 'string' ? value : JSON.stringify(value)}`;

export function planGrid({ written, name, folder }: Source, overrides: Override[]): GridPlan {
  const { grid, ...own } = written as Record<string, unknown>;
  const axes = axesOf(grid, overrides);
  const shared = overrides.filter(([path]) => !AXIS.test(path));
  const settings = Object.entries(axes.settings).map(([path, values]) =>
    values.map((value): Choice => ({ overrides: [[path, value]], label: describe(path, value) })),
  );
  const plain = (path: string, values?: unknown[]): Choice[] =>
    values?.map((value): Choice => ({ overrides: [[path, value]] })) ?? [{ overrides: [] }];
  const [seeds, models] = [plain('seed', axes.seeds), plain('model', axes.models)];
  const variants = axes.variants ?? [{ set: {} }];
  const bases = axes.benchmarks?.map((base) => readSource(base, folder)) ?? [{ written: {}, name, folder }];
  const count = [seeds, models, variants, bases, ...settings].reduce((product, { length }) => product * length, 1);
  if (count > MAX_CELLS) throw new InputError(`The grid has ${count} cells, and the most is ${MAX_CELLS}.`);

  const combinations = [seeds, models, ...settings].reduce<Choice[][]>(
    (partial, axis) => partial.flatMap((choices) => axis.map((choice) => [...choices, choice])),
    [[]],
  );
  const common: Override[] = [['name', name], ...Object.entries(own), ...shared];
  const cells = combinations.flatMap((choices) =>
    bases.flatMap((base) =>
      variants.map(({ name: given, method, set }): Cell => {
        if (isGrid(base)) throw new InputError(`${base.name} is a grid, and grid.benchmarks takes single experiments.`);
        const chosen: Override[] = [...(method ? [['method', method] as Override] : []), ...Object.entries(set)];
        const all = [...common, ...choices.flatMap((choice) => choice.overrides), ...chosen];
        const experiment = resolveExperiment(base.written, all, [base.folder, folder]);
        const title =
          given ??
          [METHODS[experiment.method].title, ...Object.entries(set).map((entry) => describe(...entry))].join(', ');
        return { variant: [title, ...choices.flatMap(({ label }) => label ?? [])].join(', '), experiment };
      }),
    ),
  );
  return { name: cells[0].experiment.name, cells };
}

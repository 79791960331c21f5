// From what a person writes, in a file or after --set, to a checked experiment.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { inspect } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import {
  EXPERIMENT_VERSION,
  experimentSchema,
  type BenchmarkSettings,
  type Experiment,
} from '../contract/experiment.ts';
import { isPrompted, METHODS } from '../contract/methods.ts';
import {
  fieldsOf,
  isSection,
  schemasOf,
  valueAt,
  withValue,
  type Schema,
  type Settings,
} from '../contract/settings.ts';
import { isRepoId } from '../io/hub.ts';
import { expandHome, kindOf } from '../io/paths.ts';
import { refuseNewer } from '../runs/files.ts';
import { parseYaml } from './yaml.ts';

/** Settings that name a file or folder. A run stores them absolute, so that it resumes from anywhere. */
const PATH_SETTINGS = ['benchmark.games', 'benchmark.jar', 'benchmark.path'];
const DEFAULT_BENCHMARK = experimentSchema.parse({}).benchmark.name;

/** What follows `--set path=`. The setting's type decides how it is read. */
class Typed {
  constructor(readonly text: string) {}
}

export type Override = [path: string, value: unknown];

export function parseAssignment(assignment: string): Override {
  const [, path, text] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(assignment) ?? [];
  if (!path) throw new InputError(`--set takes path=value, as in lora.rank=8, not ${JSON.stringify(assignment)}.`);
  return [path, new Typed(text.trim())];
}

function nearest(word: string, candidates: string[]): string {
  // The last part alone counts too, which finds a right name that stands in the wrong section.
  const leaf = (path: string): string => path.slice(path.lastIndexOf('.') + 1);
  const gap = (a: string, b: string): number => distance(a.toLowerCase(), b.toLowerCase());
  const cost = (candidate: string): number => Math.min(gap(word, candidate), gap(leaf(word), leaf(candidate)) + 2.5);
  return candidates.reduce((best, candidate) => (cost(candidate) < cost(best) ? candidate : best));
}

/** A free-form section, such as a module's options, takes any key. */
function schemaAt(path: string, known: Map<string, Schema>): Schema | undefined {
  const isFreeForm = [...known].some(
    ([section, schema]) => schema.additionalProperties && path.startsWith(`${section}.`),
  );
  return isFreeForm ? {} : known.get(path);
}

function unknownSetting(path: string, known: Map<string, Schema>): InputError {
  const shown = path.slice(0, 100);
  return new InputError(
    `There is no setting ${JSON.stringify(shown)}. Did you mean ${nearest(shown, [...known.keys()])}?`,
  );
}

/** A value from `--set` is read as its setting's type asks, and any other is already what it is. */
export function readAssigned(path: string, value: unknown, { type }: Schema): unknown {
  if (!(value instanceof Typed)) return value;
  const { text } = value;
  if (type === 'string' && !/^(".*"|'.*')$/s.test(text)) return text;
  try {
    return parseYaml(type === 'array' && !text.startsWith('[') ? `[${text}]` : text);
  } catch {
    throw new InputError(`The value of ${path}, ${JSON.stringify(text)}, is not YAML or JSON.`);
  }
}

/** Null puts a setting back to its default. Not so after `--set`, where an unset shell variable must be an error. */
function assignAll(settings: Settings, overrides: Override[], known: Map<string, Schema>): Settings {
  return overrides.reduce((held, [path, given]) => {
    const schema = schemaAt(path, known);
    if (!schema) throw unknownSetting(path, known);
    return withValue(
      held,
      path.split('.'),
      given === null && known.has(path) ? undefined : readAssigned(path, given, schema),
    );
  }, settings);
}

/** `name` picks among a schema's kinds of section, as a benchmark's does. */
export function applyOverrides<Value>(
  root: z.ZodType<Value>,
  written: Settings,
  overrides: Override[],
  name?: unknown,
): Value {
  const known = schemasOf(root, name);
  const settings = assignAll(written, overrides, known);
  const parsed = root.safeParse(settings);
  if (!parsed.success) throw explain(parsed.error.issues, settings, known);
  return parsed.data;
}

function explain(issues: z.core.$ZodIssue[], settings: Settings, known: Map<string, Schema>): InputError {
  // A misspelling comes first, as it may be why another setting is missing.
  const misspelt = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (misspelt) {
    const path = [...misspelt.path, misspelt.keys[0]].join('.');
    if (!known.has(path)) return unknownSetting(path, known);
    return new InputError(`Write ${path} nested, each part under the one before. Dots are for --set.`);
  }
  const path = issues[0].path.filter((key) => typeof key === 'string').join('.');
  const value = valueAt(settings, path);
  const reason = issues[0].message
    .replace(/^Invalid (input|option): /, '')
    .replace(/^./, (first) => first.toLowerCase());
  if (value === undefined) return new InputError(`The setting ${path} is missing: ${reason}.`);
  const shown = inspect(value, { breakLength: Infinity, depth: 1, maxArrayLength: 10, maxStringLength: 100 });
  return new InputError(`The setting ${path} cannot be ${shown}: ${reason}.`);
}

/** `benchmark: alfworld` is short for a section that holds only the name. */
function benchmarkSection(value: unknown): unknown {
  if (typeof value === 'string') return { name: value };
  return value === undefined || isSection(value) ? { name: DEFAULT_BENCHMARK, ...value } : value;
}

/** Comes before other overrides. Another benchmark starts from its own defaults. */
function chooseBenchmark(settings: Settings, overrides: Override[]): { settings: Settings; rest: Override[] } {
  let benchmark = benchmarkSection(settings.benchmark);
  const rest: Override[] = [];
  for (const [path, given] of overrides) {
    if (path !== 'benchmark' && path !== 'benchmark.name') {
      rest.push([path, given]);
      continue;
    }
    const value = readAssigned(path, given, {});
    const section = path === 'benchmark' && isSection(value) ? value : { name: value };
    const same = section.name === undefined || section.name === valueAt(benchmark, 'name');
    benchmark = { ...(same && isSection(benchmark) ? benchmark : {}), ...section };
  }
  return { settings: { ...settings, benchmark }, rest };
}

function checkBenchmarkName(name: unknown): void {
  const names = experimentSchema.shape.benchmark.unwrap().options.map(({ shape }) => shape.name.value as string);
  if (name === undefined || names.includes(name as string)) return;
  throw new InputError(`There is no benchmark ${JSON.stringify(name)}. The benchmarks are ${names.join(', ')}.`);
}

/** The first of `bases` under which the path exists, or else the first. */
function absolute(path: string, bases: string[]): string {
  const candidates = bases.map((base) => resolve(base, expandHome(path)));
  return candidates.find(existsSync) ?? candidates[0];
}

/** As in Transformers, a folder that exists wins over the Hugging Face id that it looks like. */
export function resolveModel(model: string, bases: string[] = ['.']): string {
  const folder = absolute(model, bases);
  return model === 'tiny' || (isRepoId(model) && kindOf(folder) !== 'folder') ? model : folder;
}

/** A method's own settings win over a file's, so that a run is what its name says. `--set` may not contradict them. */
function withMethod(experiment: Experiment, overrides: Override[]): Settings {
  const { method, endpoint } = experiment;
  if (endpoint.url && !isPrompted(method)) {
    throw new InputError(`An endpoint cannot be trained, so it serves react, reflexion and adapt, and not ${method}.`);
  }
  return Object.entries(METHODS[method].fixes ?? {}).reduce((settings: Settings, [path, value]) => {
    if (valueAt(settings, path) !== value && overrides.some(([set, given]) => set === path && given instanceof Typed)) {
      throw new InputError(`${method} is defined by ${path}=${value}. Vary that under the method multi2.`);
    }
    return withValue(settings, path.split('.'), value);
  }, experiment);
}

/** `folders` hold the files that the settings came from. Paths are looked for there first, then in the working folder. */
export function resolveExperiment(written: unknown, overrides: Override[], folders: string[] = []): Experiment {
  if (!isSection(written)) throw new InputError('An experiment is a map of settings, such as `seed: 1`.');
  refuseNewer(written, EXPERIMENT_VERSION, 'The experiment');
  const { settings, rest } = chooseBenchmark(written, overrides);
  const name = valueAt(settings, 'benchmark.name');
  checkBenchmarkName(name);
  const parsed = applyOverrides(experimentSchema, settings, rest, name);
  const basesOf = (path: string): string[] =>
    overrides.some(([set, given]) => given instanceof Typed && `${path}.`.startsWith(`${set}.`))
      ? ['.']
      : [...folders, '.'];
  let experiment = withMethod(parsed, overrides);
  // An endpoint's model is only a name.
  if (!parsed.endpoint.url) experiment = { ...experiment, model: resolveModel(parsed.model, basesOf('model')) };
  for (const path of PATH_SETTINGS) {
    const value = valueAt(experiment, path);
    if (typeof value === 'string') experiment = withValue(experiment, path.split('.'), absolute(value, basesOf(path)));
  }
  return experiment as Experiment;
}

export function describeSettings(benchmark: string): { path: string; default: unknown; help: string }[] {
  checkBenchmarkName(benchmark);
  return fieldsOf(experimentSchema, benchmark).map(({ path, default: value, help, reference, options }) => ({
    path,
    default: value,
    help: [help, reference].filter(Boolean).join('. ') + (options.length > 0 ? ` (${options.join(', ')})` : ''),
  }));
}

export function resolveBenchmark(name: string, assignments: string[]): BenchmarkSettings {
  const overrides = assignments
    .map(parseAssignment)
    .map(([path, value]): Override => [path.startsWith('benchmark.') ? path : `benchmark.${path}`, value]);
  return resolveExperiment({ benchmark: name }, overrides).benchmark;
}

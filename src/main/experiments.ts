import { readdirSync } from 'node:fs';
import { dirname, parse as parsePath, resolve } from 'node:path';
import { InputError, messageOf } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import { packagePath } from '../io/package.ts';
import { kindOf } from '../io/paths.ts';
import { resolveExperiment, type Override } from './settings.ts';
import { readUserFile } from './user-file.ts';
import { parseYaml } from './yaml.ts';

const MAX_MEGABYTES = 1;

/** An experiment or a grid as it is written, with its file's name and folder. */
export interface Source {
  written: unknown;
  name: string;
  folder: string;
}

function readFile(path: string): Source {
  const text = readUserFile(path, MAX_MEGABYTES);
  try {
    return {
      written: parseYaml(text),
      name: parsePath(path).name,
      folder: dirname(path),
    };
  } catch (error) {
    throw new InputError(`${path} is not YAML or JSON that the lab can read: ${messageOf(error)}.`);
  }
}

/** The paper's come last, as they take a GPU or a cluster. */
export function presetIds(): string[] {
  const files = readdirSync(packagePath('resources', 'presets'));
  const rank = (id: string): number => Number(id.startsWith('paper-'));
  const ids = files.flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);
  return ids.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

export function readPreset(id: string): Source {
  if (presetIds().includes(id)) return readFile(packagePath('resources', 'presets', `${id}.yaml`));
  throw new InputError(`There is no preset or file ${JSON.stringify(id)}. The presets are ${presetIds().join(', ')}.`);
}

/** A preset, or else a file, looked for from `folder`. */
export function readSource(name: string, folder = '.'): Source {
  const path = folder === '.' ? name : resolve(folder, name);
  return kindOf(path) === 'file' && !presetIds().includes(name) ? readFile(path) : readPreset(name);
}

/** An experiment with no name takes its file's. */
export function experimentOf({ written, name, folder }: Source, overrides: Override[]): Experiment {
  const unnamed = (written as { name?: unknown } | null)?.name === undefined;
  return resolveExperiment(written, unnamed ? [['name', name], ...overrides] : overrides, [folder]);
}

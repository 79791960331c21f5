import { readdirSync } from 'node:fs';
import { dirname, parse as parsePath } from 'node:path';
import { parse } from 'yaml';
import { InputError, messageOf } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import type { Preset } from '../contract/lab.ts';
import { packagePath } from '../io/package.ts';
import { kindOf } from '../io/paths.ts';
import { resolveExperiment, type Override } from './settings.ts';
import { readUserFile } from './user-file.ts';

const MAX_MEGABYTES = 1;

/** JSON is YAML, so one parser reads both. An experiment with no name takes its file's. */
function fileExperiment(path: string, overrides: Override[]): Experiment {
  const text = readUserFile(path, MAX_MEGABYTES);
  let written: unknown;
  try {
    written = parse(text, { logLevel: 'error', merge: true });
  } catch (error) {
    throw new InputError(`${path} is not YAML or JSON: ${messageOf(error).split(/:?\n/)[0]}.`);
  }
  const unnamed = (written as { name?: unknown } | null)?.name === undefined;
  return resolveExperiment(
    written,
    unnamed ? [['name', parsePath(path).name], ...overrides] : overrides,
    dirname(path),
  );
}

function presetIds(): string[] {
  const files = readdirSync(packagePath('resources', 'presets'));
  return files.flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []).sort((a, b) => a.localeCompare(b));
}

export function presetExperiment(id: string, overrides: Override[]): Experiment {
  if (presetIds().includes(id)) return fileExperiment(packagePath('resources', 'presets', `${id}.yaml`), overrides);
  throw new InputError(`There is no preset or file ${JSON.stringify(id)}. The presets are ${presetIds().join(', ')}.`);
}

export function listPresets(): Preset[] {
  return presetIds().map((id) => ({ id, experiment: presetExperiment(id, []) }));
}

export function presetOrFileExperiment(name: string, overrides: Override[]): Experiment {
  return kindOf(name) === 'file' && !presetIds().includes(name)
    ? fileExperiment(name, overrides)
    : presetExperiment(name, overrides);
}

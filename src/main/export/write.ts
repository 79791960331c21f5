import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf } from '../../contract/errors.ts';
import type { Files } from './files.ts';

/** Writes under `folder`, and gives the paths. Unless `replace` is set, it writes nothing if any of them exists. */
export function writeFiles(folder: string, files: Files, replace: boolean): string[] {
  const targets = [...files].map(([name, content]) => ({ path: resolve(folder, name), content }));
  const taken = replace ? undefined : targets.find(({ path }) => existsSync(path));
  if (taken) throw new InputError(`${taken.path} exists. Give another --out, or pass --replace.`);
  try {
    for (const { path, content } of targets) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  } catch (error) {
    throw new InputError(`Could not write to ${folder}: ${messageOf(error)}.`);
  }
  return targets.map(({ path }) => path);
}

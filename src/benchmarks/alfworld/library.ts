import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { BenchmarkHost, Split } from '../../contract/benchmark.ts';
import { InputError } from '../../contract/errors.ts';
import { seedOf } from '../../contract/random.ts';
import { writeAtomically } from '../../io/atomic.ts';
import { openZip } from '../../io/zip.ts';
import { isSolvable, MAX_GAME_BYTES } from './game.ts';

export const SPLIT_FOLDERS: Record<Split, string> = {
  train: 'train',
  validation: 'valid_train',
  id: 'valid_seen',
  ood: 'valid_unseen',
};

const GAME_FILE = 'game.tw-pddl';
const GAME_PATH = /(?:^|\/)((?:train|valid_train|valid_seen|valid_unseen)\/[^/]+\/[^/]+)\/game\.tw-pddl$/;
const INDEX_VERSION = 1;

/** The games of a folder or zip. An id is a path of the form `split/task/trial`. */
export interface Library {
  readonly path: string;
  /** Every game file, solvable or not. */
  readonly ids: string[];
  read(id: string): Promise<string>;
  /** Changes when one of these games does, and is found without reading them. */
  stamp(ids: string[]): string;
  close(): void;
}

/** Undefined when there is nothing at the path, or no game in it. */
export async function openLibrary(path: string): Promise<Library | undefined> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return undefined;
  const library = found.isDirectory() ? openFolder(resolve(path)) : await openArchive(resolve(path));
  if (library.ids.length > 0) return library;
  library.close();
  return undefined;
}

function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size} ${mtimeMs}`;
}

function locate(files: Map<string, string>, id: string, path: string): string {
  const file = files.get(id);
  if (file) return file;
  throw new InputError(`${path} has no game ${id}. An id is a game's folder, as in valid_seen/<task>/<trial>.`);
}

function openFolder(path: string): Library {
  const subfolders = (folder: string): string[] =>
    statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const root = subfolders(path).includes('json_2.1.1') ? join(path, 'json_2.1.1') : path;
  const files = new Map<string, string>();
  for (const split of Object.values(SPLIT_FOLDERS)) {
    for (const task of subfolders(join(root, split))) {
      for (const trial of subfolders(join(root, split, task))) {
        const folder = join(root, split, task, trial);
        if (subfolders(folder).includes(GAME_FILE)) files.set(`${split}/${task}/${trial}`, join(folder, GAME_FILE));
      }
    }
  }
  return {
    path,
    ids: [...files.keys()],
    async read(id) {
      const file = locate(files, id, path);
      if (statSync(file).size > MAX_GAME_BYTES) throw new InputError(`${file} is larger than ${MAX_GAME_BYTES} bytes.`);
      return readFile(file, 'utf8');
    },
    stamp: (ids) => ids.map((id) => stampOf(files.get(id)!)).join(),
    close() {},
  };
}

async function openArchive(path: string): Promise<Library> {
  const zip = await openZip(path);
  const files = new Map<string, string>();
  for (const name of zip.names) {
    const id = GAME_PATH.exec(name)?.[1];
    if (!id) continue;
    if (files.has(id)) {
      zip.close();
      throw new InputError(`${path} holds the game ${id} twice. Use an archive of one version of the games.`);
    }
    files.set(id, name);
  }
  return {
    path,
    ids: [...files.keys()],
    read: async (id) => String(await zip.read(locate(files, id, path), MAX_GAME_BYTES)),
    stamp: () => stampOf(path),
    close: () => zip.close(),
  };
}

/**
 * The games that the original package plays, in a fixed, mixed order. Whether a game is solvable is written only inside
 * its file, so the list is kept under a name that hashes all that it depends on, its own format's version included.
 */
export async function playableGames(library: Library, split: Split, host: BenchmarkHost): Promise<string[]> {
  const folder = SPLIT_FOLDERS[split];
  const ids = library.ids.filter((id) => id.startsWith(`${folder}/`) && !/movable|Sliced/.test(id)).sort();
  if (ids.length === 0) throw new InputError(`${library.path} has no games in ${folder}, ALFWorld's ${split} split.`);
  const key = createHash('sha256').update(JSON.stringify([INDEX_VERSION, library.path, ids, library.stamp(ids)]));
  const index = join(host.dataFolder, 'alfworld', `${folder}-${key.digest('hex').slice(0, 16)}.json`);
  const kept = await readFile(index, 'utf8')
    .then((text) => z.array(z.string()).parse(JSON.parse(text)))
    .catch(() => undefined);
  if (kept) return kept;

  const playable: string[] = [];
  for (const [done, id] of ids.entries()) {
    if (isSolvable(id, await library.read(id))) playable.push(id);
    if (done % 100 === 0 || done === ids.length - 1) host.onProgress?.(`Listing ${folder} games`, done + 1, ids.length);
  }
  playable.sort((a, b) => seedOf(a) - seedOf(b));
  writeAtomically(index, JSON.stringify(playable));
  return playable;
}

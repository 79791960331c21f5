// A run keeps each finished piece of work under the hash of its inputs: work/<key>/ holds its part of the logs and the
// state that it hands on, and names its adapters. Another run copies it from there, and so never depends on the first.
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { SharedWork } from '../contract/journal.ts';
import { writeAtomically } from '../io/atomic.ts';
import { hasCode, readJson, readRange, writeJson } from './files.ts';
import { listRunFolders, LOGS, type RunFolder } from './folder.ts';

/** Written last, so that it vouches for the rest. */
const NOTE = 'work.json';
const STATE = 'state.bin';
export const ADAPTER_FILES = ['adapter_config.json', 'adapter_model.safetensors'];

const noteSchema = z.object({
  title: z.string(),
  adapters: z.array(z.string().regex(/^[\w-]+$/)),
  /** The run that did the work, if this one did not. */
  from: z.string().nullable(),
});
type Note = z.infer<typeof noteSchema>;

export const workStatePath = (folder: RunFolder, key: string): string => join(folder.work, key, STATE);

function readNote(folder: RunFolder, key: string): Note | undefined {
  return noteSchema.safeParse(readJson(join(folder.work, key, NOTE))).data;
}

export function listWork(folder: RunFolder): (Note & { key: string })[] {
  return (existsSync(folder.work) ? readdirSync(folder.work) : []).flatMap((key) => {
    const note = readNote(folder, key);
    return note ? { ...note, key } : [];
  });
}

export function shareWork(
  folder: RunFolder,
  key: string,
  { title, since, adapters, state }: SharedWork,
  from: string | null = null,
): void {
  for (const log of LOGS) writeAtomically(join(folder.work, key, `${log}.jsonl`), readRange(folder[log], since[log]));
  writeAtomically(workStatePath(folder, key), state);
  writeJson(join(folder.work, key, NOTE), { title, adapters, from } satisfies Note);
}

interface Contents {
  /** By their paths under the folder of adapters. */
  adapters: [path: string, bytes: Buffer][];
  logs: Buffer[];
  state: Uint8Array;
}

/** Undefined if a part is gone: people delete adapters to free the disk, and whole runs at any moment. */
function readContents(folder: RunFolder, key: string, note: Note): Contents | undefined {
  const paths = note.adapters.flatMap((name) => ADAPTER_FILES.map((file) => join(name, file)));
  try {
    return {
      adapters: paths.map((path) => [path, readFileSync(join(folder.adapters, path))]),
      logs: LOGS.map((log) => readFileSync(join(folder.work, key, `${log}.jsonl`))),
      // A copy, so that typed arrays over the state are aligned.
      state: new Uint8Array(readFileSync(workStatePath(folder, key))),
    };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** `since` is where this run's logs end now. */
export function adoptWork(folder: RunFolder, key: string, since: SharedWork['since']): SharedWork | undefined {
  for (const other of listRunFolders(dirname(folder.path))) {
    const note = other.id === folder.id ? undefined : readNote(other, key);
    const contents = note && readContents(other, key, note);
    if (!contents) continue;
    for (const [path, bytes] of contents.adapters) writeAtomically(join(folder.adapters, path), bytes);
    LOGS.forEach((log, index) => appendFileSync(folder[log], contents.logs[index]));
    const work = { ...note, since, state: contents.state };
    shareWork(folder, key, work, note.from ?? other.id);
    return work;
  }
  return undefined;
}

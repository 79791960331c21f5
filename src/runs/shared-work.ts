// A run keeps each finished piece of work under the hash of its inputs: work/<key>/ holds its part of the logs and the
// state that it hands on, and names its adapters. Another run copies it from there, and so never depends on the first.
import { appendFileSync, constants, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import type { SharedWork } from '../contract/journal.ts';
import { readJson, readRange, writeJson } from './files.ts';
import { listRunFolders, LOGS, type RunFolder } from './folder.ts';

/** Written last, so that it vouches for the rest. */
const NOTE = 'work.json';
const STATE = 'state.bin';
const ADAPTER_WEIGHTS = 'adapter_model.safetensors';

const noteSchema = z.object({
  title: z.string(),
  adapters: z.array(z.string().regex(/^[\w-]+$/)),
  /** The run that did the work, if this one did not. */
  from: z.string().nullable(),
});
type Note = z.infer<typeof noteSchema>;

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
  for (const log of LOGS) writeFileSync(join(folder.work, key, `${log}.jsonl`), readRange(folder[log], since[log]));
  writeFileSync(join(folder.work, key, STATE), state);
  writeJson(join(folder.work, key, NOTE), { title, adapters, from } satisfies Note);
}

/** `since` is where this run's logs end now. */
export function adoptWork(folder: RunFolder, key: string, since: SharedWork['since']): SharedWork | undefined {
  for (const other of listRunFolders(dirname(folder.path))) {
    const note = other.id === folder.id ? undefined : readNote(other, key);
    // People delete adapters to free the disk.
    if (!note?.adapters.every((name) => existsSync(join(other.adapters, name, ADAPTER_WEIGHTS)))) continue;
    for (const name of note.adapters) {
      cpSync(join(other.adapters, name), join(folder.adapters, name), {
        recursive: true,
        mode: constants.COPYFILE_FICLONE,
      });
    }
    for (const log of LOGS) appendFileSync(folder[log], readFileSync(join(other.work, key, `${log}.jsonl`)));
    // A copy, so that typed arrays over the state are aligned.
    const work = { ...note, since, state: new Uint8Array(readFileSync(join(other.work, key, STATE))) };
    shareWork(folder, key, work, note.from ?? other.id);
    return work;
  }
  return undefined;
}

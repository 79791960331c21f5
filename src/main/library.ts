import { join } from 'node:path';
import { writeFile } from 'atomically';
import { Low } from 'lowdb';
import { lock } from 'proper-lockfile';
import { z } from 'zod';
import { isLive, type RunSummary } from '../contract/run.ts';
import { newestAttempt } from '../runs/attempts.ts';
import { readJson, refuseNewer, stampOf } from '../runs/files.ts';
import type { RunReader } from './run-reader.ts';

const LIBRARY_VERSION = 1;

interface Entry {
  /** Of the run's attempts when the summary was read. A run changes only through an attempt. */
  stamp: string;
  summary: RunSummary;
}

interface LibraryData {
  version: typeof LIBRARY_VERSION;
  runs: Entry[];
}

const librarySchema = z.object({
  version: z.literal(LIBRARY_VERSION),
  runs: z.array(
    z.object({
      stamp: z.string(),
      summary: z.looseObject({ id: z.string(), createdAt: z.string(), results: z.array(z.looseObject({})) }),
    }),
  ),
});

/** The workspace's index, so that a list does not read every run's logs. The run folders are the truth. */
export class Library {
  private readonly path: string;
  private readonly db: Low<LibraryData>;

  constructor(home: string) {
    const path = (this.path = join(home, 'library.json'));
    const empty = (): LibraryData => ({ version: LIBRARY_VERSION, runs: [] });
    const adapter = {
      read(): Promise<LibraryData> {
        const stored = readJson(path);
        refuseNewer(stored, LIBRARY_VERSION, path);
        return Promise.resolve(librarySchema.safeParse(stored).success ? (stored as LibraryData) : empty());
      },
      write: (data: LibraryData): Promise<void> => writeFile(path, JSON.stringify(data)),
    };
    this.db = new Low(adapter, empty());
  }

  /** The summaries of exactly these runs, newest first. Those of runs at rest are kept for the next time. */
  async summaries(readers: RunReader[]): Promise<RunSummary[]> {
    await this.db.read();
    const stored = new Map(this.db.data.runs.map((entry) => [entry.summary.id, entry]));
    const kept: Entry[] = [];
    const summaries = readers.map((reader) => {
      const { folder } = reader;
      const stamp = `${newestAttempt(folder)} ${stampOf(folder.attempts)} ${stampOf(folder.record)}`;
      const known = stored.get(folder.id);
      if (known?.stamp === stamp) {
        kept.push(known);
        return known.summary;
      }
      const { summary, readable } = reader.summary();
      if (readable && !isLive(summary.state)) kept.push({ stamp, summary });
      return summary;
    });
    if (kept.length !== stored.size || kept.some((entry) => stored.get(entry.summary.id) !== entry)) {
      await this.store(kept);
    }
    return summaries.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  /** lowdb allows one writer. A list never waits for another: what it could not store, a later one does. */
  private async store(runs: Entry[]): Promise<void> {
    const release = await lock(this.path, { realpath: false }).catch(() => undefined);
    if (!release) return;
    try {
      await this.db.read();
      await this.db.update((data) => (data.runs = runs));
    } finally {
      await release();
    }
  }
}

import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import { Low } from 'lowdb';
import { lock } from 'proper-lockfile';
import { z } from 'zod';
import { reportSchema, type ReportSettings } from '../contract/report.ts';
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
  reports: ReportSettings[];
}

const entrySchema = z.object({
  stamp: z.string(),
  summary: z.looseObject({ id: z.string(), createdAt: z.string(), results: z.array(z.looseObject({})) }),
});
const librarySchema = z.object({
  version: z.literal(LIBRARY_VERSION),
  runs: z.array(entrySchema).catch([]),
  reports: z.array(reportSchema),
});

/** The saved reports, and an index of the runs so that a list does not read their logs. The run folders are the truth. */
export class Library {
  private readonly path: string;
  private readonly db: Low<LibraryData>;

  constructor(home: string) {
    const path = (this.path = join(home, 'library.json'));
    const empty = (): LibraryData => ({ version: LIBRARY_VERSION, runs: [], reports: [] });
    const read = (): LibraryData | undefined => {
      const stored = readJson(path);
      refuseNewer(stored, LIBRARY_VERSION, path);
      return librarySchema.safeParse(stored).data as LibraryData | undefined;
    };
    const adapter = {
      read: async (): Promise<LibraryData> => read() ?? empty(),
      write(data: LibraryData): Promise<void> {
        // Saved reports cannot be rebuilt, so a damaged library is kept for its owner to salvage.
        if (existsSync(path) && !read()) copyFileSync(path, join(home, `library.damaged-${Date.now()}.json`));
        return writeFile(path, JSON.stringify(data));
      },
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
      // A list never waits for another writer: what it could not store, a later one does.
      const release = await lock(this.path, { realpath: false }).catch(() => undefined);
      if (release) await this.change(release, (data) => (data.runs = kept));
    }
    return summaries.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  async reports(): Promise<ReportSettings[]> {
    await this.db.read();
    return this.db.data.reports;
  }

  /** Replaces the report of that name, or with no `report` deletes it. */
  async saveReport(name: string, report?: ReportSettings): Promise<void> {
    mkdirSync(dirname(this.path), { recursive: true });
    const release = await lock(this.path, { realpath: false, retries: { retries: 60, minTimeout: 200, factor: 1 } });
    await this.change(release, (data) => {
      data.reports = [...data.reports.filter((other) => other.name !== name), ...(report ? [report] : [])];
    });
  }

  /** lowdb allows one writer, so this is called with the lock, and gives it up. */
  private async change(release: () => Promise<void>, update: (data: LibraryData) => unknown): Promise<void> {
    try {
      await this.db.read();
      await this.db.update(update);
    } finally {
      await release();
    }
  }
}

import { join } from 'node:path';
import { z } from 'zod';
import { reportSchema, type ReportSettings } from '../contract/report.ts';
import { isLive, type RunSummary } from '../contract/run.ts';
import { newestAttempt } from '../runs/attempts.ts';
import { stampOf } from '../runs/files.ts';
import type { RunReader } from './run-reader.ts';
import { Store } from './store.ts';

/** Raise it when a summary gains a field, so that the stored ones are read again. */
const SUMMARY_EDITION = 2;

const isSummary = (summary: unknown): boolean => {
  const { id, createdAt, results } = (summary ?? {}) as Partial<RunSummary>;
  return typeof id === 'string' && typeof createdAt === 'string' && Array.isArray(results);
};

const entrySchema = z.object({
  /** Of the run's files when the summary was read. Its results change only through an attempt. */
  stamp: z.string(),
  summary: z.custom<RunSummary>(isSummary),
});
const librarySchema = z.object({
  version: z.literal(1),
  runs: z.array(entrySchema).catch([]),
  reports: z.array(reportSchema),
});
type LibraryData = z.infer<typeof librarySchema>;

/** The saved reports, and an index of the runs so that a list does not read their logs. The run folders are the truth. */
export class Library {
  private readonly store: Store<LibraryData>;

  constructor(home: string) {
    this.store = new Store(join(home, 'library.json'), librarySchema, () => ({ version: 1, runs: [], reports: [] }));
  }

  /** The summaries of exactly these runs, newest first. Those of runs at rest are kept for the next time. */
  async summaries(readers: RunReader[]): Promise<RunSummary[]> {
    const stored = new Map(this.store.read().runs.map((entry) => [entry.summary.id, entry]));
    const kept: LibraryData['runs'] = [];
    const summaries = readers.map((reader) => {
      const { folder } = reader;
      const files = [folder.attempts, folder.record, folder.tags].map(stampOf);
      const stamp = [SUMMARY_EDITION, newestAttempt(folder), ...files].join();
      const known = stored.get(folder.id);
      if (known?.stamp === stamp) {
        kept.push(known);
        return known.summary;
      }
      const { summary, readable } = reader.summary();
      if (readable && !isLive(summary.state)) kept.push({ stamp, summary });
      return summary;
    });
    const stale = kept.length !== stored.size || kept.some((entry) => stored.get(entry.summary.id) !== entry);
    if (stale || this.store.damaged) {
      await this.store.changeIfFree((data) => (data.runs = kept));
    }
    return summaries.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  reports(): ReportSettings[] {
    return this.store.read().reports;
  }

  /** Replaces the report of that name, or with no `report` deletes it. */
  saveReport(name: string, report?: ReportSettings): Promise<void> {
    return this.store.change((data) => {
      data.reports = [...data.reports.filter((other) => other.name !== name), ...(report ? [report] : [])];
    });
  }
}

import { z } from 'zod';
import { progressSchema, type Progress } from '../contract/journal.ts';
import type { RunState, StageProgress } from '../contract/run.ts';
import { writeAtomically } from '../io/atomic.ts';
import { readJson } from './files.ts';
import type { RunFolder } from './folder.ts';

const WRITE_MILLISECONDS = 250;

/** The newest report of each stage. The last one is the active stage's. */
const reportsSchema = z.array(progressSchema.extend({ secondsLeft: z.number().nullable() }));
type Reports = z.infer<typeof reportsSchema>;

function readReports(folder: RunFolder): Reports {
  return reportsSchema.safeParse(readJson(folder.progress)).data ?? [];
}

/** Takes any number of reports, and writes a few a second. */
export class ProgressWriter {
  private reports: Reports;
  private writtenAt = -Infinity;
  /** Where each activity's count began. One that takes turns with another, as training with validation, goes on. */
  private readonly starts = new Map<string, { at: number; from: number; done: number }>();

  constructor(private readonly folder: RunFolder) {
    this.reports = readReports(folder);
  }

  /** Returns whether the activity is another than that of the last report. */
  report(progress: Progress): boolean {
    const { stage, activity, done, total } = progress;
    const now = performance.now();
    const key = `${stage} ${activity}`;
    const earlier = this.starts.get(key);
    const start = earlier && done >= earlier.done ? { ...earlier, done } : { at: now, from: done, done };
    this.starts.set(key, start);
    const counted = done - start.from;
    const secondsLeft = counted > 0 && total >= done ? ((total - done) * (now - start.at)) / counted / 1000 : null;

    const last = this.reports.at(-1);
    const changed = !earlier || last?.stage !== stage || last.activity !== activity;
    this.reports = [...this.reports.filter((report) => report.stage !== stage), { ...progress, secondsLeft }];
    if (changed || (done === total && earlier.done !== done) || now - this.writtenAt >= WRITE_MILLISECONDS) {
      writeAtomically(this.folder.progress, JSON.stringify(this.reports), { fsync: false });
      this.writtenAt = now;
    }
    return changed;
  }
}

/** `trained` says that every stage is behind the run, even if an evaluation is now at work in one. */
export function readStages(
  folder: RunFolder,
  order: Progress['stage'][],
  state: RunState,
  trained: boolean,
): StageProgress[] {
  const reports = readReports(folder);
  const active = state === 'finished' ? -1 : order.findIndex((stage) => stage === reports.at(-1)?.stage);
  return order.map((stage, index) => {
    const report = reports.find((candidate) => candidate.stage === stage);
    const status = index === active ? 'active' : trained || index < active ? 'done' : 'pending';
    const secondsLeft = status === 'active' && state === 'running' ? (report?.secondsLeft ?? null) : null;
    return { stage, activity: '', done: 0, total: 0, ...report, status, secondsLeft };
  });
}

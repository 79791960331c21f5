import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, existsSync, fsyncSync, openSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import type {
  Evaluation,
  Journal,
  LogMark,
  MetricRow,
  Progress,
  RecordedRollout,
  SharedWork,
} from '../contract/journal.ts';
import { sizeOf } from '../io/paths.ts';
import { holdsRun, stopWasRequested, type Attempt } from './attempts.ts';
import { parseJson, readRange, writeJson } from './files.ts';
import { LOGS, type LogName, type RunFolder } from './folder.ts';
import { ProgressWriter } from './progress.ts';
import { adoptWork, shareWork } from './shared-work.ts';

/** A checkpoint is this as one line of JSON, then the method's state. All are counts of bytes. */
const headerSchema = z.object({ logs: z.record(z.enum(LOGS), z.int().min(0)), state: z.int().min(0) });

export function appendToLog(folder: RunFolder, text: string): void {
  appendFileSync(folder.log, `${new Date().toISOString()} ${text}\n`);
}

/** JSON would turn NaN, such as the mean of no episodes, into a null that no reader takes. */
function finiteOrZero(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? 0 : value;
}

/** The journal of one attempt. */
export class FolderJournal implements Journal {
  private readonly progressWriter: ProgressWriter;
  /** Ties an evaluation to its rollouts: 0 for all that training writes, or else the attempt's number. */
  private readonly batch: number;
  private readonly reportedNotFinite = new Set<string>();

  constructor(
    private readonly folder: RunFolder,
    private readonly attempt: number,
    kind: Attempt['kind'],
    private readonly reuse = false,
  ) {
    this.progressWriter = new ProgressWriter(folder);
    this.batch = kind === 'train' ? 0 : attempt;
    // A line that a dead runner left torn must not swallow the next one.
    for (const log of LOGS) {
      const torn =
        readRange(folder[log], Math.max(0, sizeOf(folder[log]) - 1))
          .toString()
          .replace('\n', '') !== '';
      appendFileSync(folder[log], torn ? '\n' : '');
    }
  }

  progress(progress: Progress): void {
    this.checkHold();
    if (this.progressWriter.report(progress)) appendToLog(this.folder, `${progress.stage}: ${progress.activity}`);
  }

  metric(row: MetricRow): void {
    const values: MetricRow['values'] = {};
    for (const [name, value] of Object.entries(row.values)) {
      if (Number.isFinite(value)) values[name] = value;
      else if (!this.reportedNotFinite.has(`${row.stage} ${name}`)) {
        this.reportedNotFinite.add(`${row.stage} ${name}`);
        appendToLog(this.folder, `${row.stage}: ${name} is ${value} at step ${row.step}; such values are left out`);
      }
    }
    this.append('metrics', { ...row, values });
  }

  rollout(rollout: RecordedRollout): void {
    this.append('rollouts', { ...rollout, batch: this.batch });
  }

  evaluation(evaluation: Evaluation): void {
    this.append('evaluations', { ...evaluation, batch: this.batch });
    this.flushLogs();
  }

  stopRequested(): boolean {
    return stopWasRequested(this.folder, this.attempt);
  }

  saveCheckpoint(state: Uint8Array): void {
    this.checkHold();
    this.flushLogs();
    const header = `${JSON.stringify({ logs: this.mark(), state: state.length })}\n`;
    // A fixed name, so that what a killed runner leaves half written is reused and does not pile up.
    writeFileSync(this.folder.checkpoint, Buffer.concat([Buffer.from(header), state]), {
      tmpCreate: (path) => `${path}.part`,
    });
  }

  restoreCheckpoint(): Uint8Array | undefined {
    this.checkHold();
    const checkpoint = existsSync(this.folder.checkpoint) ? this.readCheckpoint() : undefined;
    for (const log of LOGS) {
      truncateSync(this.folder[log], Math.min(checkpoint?.logs[log] ?? 0, sizeOf(this.folder[log])));
    }
    // Tells readers that their offsets into the logs no longer hold.
    writeJson(this.folder.rewind, randomUUID());
    return checkpoint?.state;
  }

  adapterFolder(name: string): string {
    this.checkHold();
    return join(this.folder.adapters, name);
  }

  mark(): LogMark {
    return Object.fromEntries(LOGS.map((log) => [log, sizeOf(this.folder[log])]));
  }

  share(key: string, work: SharedWork): void {
    this.checkHold();
    shareWork(this.folder, key, work);
  }

  adopt(key: string): Uint8Array | undefined {
    this.checkHold();
    const work = this.reuse ? adoptWork(this.folder, key, this.mark()) : undefined;
    if (work) appendToLog(this.folder, `Reused from another run: ${work.title}`);
    return work?.state;
  }

  private readCheckpoint(): { logs: Record<LogName, number>; state: Uint8Array } {
    const bytes = readFileSync(this.folder.checkpoint);
    const start = bytes.indexOf('\n') + 1;
    const header = headerSchema.safeParse(parseJson(bytes.toString('utf8', 0, start))).data;
    if (header?.state !== bytes.length - start) {
      throw new InputError(`${this.folder.checkpoint} is damaged. Delete it, and resuming trains from the start.`);
    }
    // A copy, so that typed arrays over the state are aligned.
    return { logs: header.logs, state: new Uint8Array(bytes.subarray(start)) };
  }

  private append(log: LogName, row: object): void {
    this.checkHold();
    appendFileSync(this.folder[log], `${JSON.stringify(row, finiteOrZero)}\n`);
  }

  private flushLogs(): void {
    for (const log of LOGS) {
      const file = openSync(this.folder[log], 'a');
      fsyncSync(file);
      closeSync(file);
    }
  }

  private checkHold(): void {
    if (!holdsRun(this.folder, this.attempt)) throw new Error('This runner no longer holds the run.');
  }
}

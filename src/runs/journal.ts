import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import crc32 from 'crc-32';
import { z } from 'zod';
import { InputError, isDiskFull } from '../contract/errors.ts';
import type {
  Evaluation,
  Journal,
  LogMark,
  MetricRow,
  Progress,
  RecordedRollout,
  SharedWork,
} from '../contract/journal.ts';
import { isTemporary, writeAtomically } from '../io/atomic.ts';
import { sizeOf } from '../io/paths.ts';
import { holdsRun, stopWasRequested, type Attempt } from './attempts.ts';
import { parseJson, readRange, refuseNewer, writeJson } from './files.ts';
import { LOGS, type LogName, type RunFolder } from './folder.ts';
import { ProgressWriter } from './progress.ts';
import { adoptWork, shareWork } from './shared-work.ts';

const HEADER_VERSION = 1;

/** A checkpoint is this as one line of JSON, then the method's state. `logs` and `state` are counts of bytes. */
const headerSchema = z.object({
  logs: z.record(z.enum(LOGS), z.int().min(0)),
  state: z.int().min(0),
  /** The first release wrote none. */
  crc32: z.int().optional(),
});

/** The log is no reason to fail, least of all while it is being told of a full disk. */
export function appendToLog(folder: RunFolder, text: string): void {
  try {
    appendFileSync(folder.log, `${new Date().toISOString()} ${text}\n`);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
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
  private stage: Progress['stage'] = 'setup';

  /** `mustYield` asks for a stop that is the runner's own, and gets the stage that the run has reached. */
  constructor(
    private readonly folder: RunFolder,
    private readonly attempt: number,
    kind: Attempt['kind'],
    private readonly reuse = false,
    private readonly mustYield: (stage: Progress['stage']) => boolean = () => false,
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
    this.stage = progress.stage;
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
    return this.mustYield(this.stage) || stopWasRequested(this.folder, this.attempt);
  }

  saveCheckpoint(state: Uint8Array): void {
    this.checkHold();
    this.flushLogs();
    const header = { version: HEADER_VERSION, logs: this.mark(), state: state.length, crc32: crc32.buf(state) };
    writeAtomically(this.folder.checkpoint, Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), state]));
  }

  restoreCheckpoint(check?: (state: Uint8Array) => unknown): Uint8Array | undefined {
    this.checkHold();
    const checkpoint = existsSync(this.folder.checkpoint) ? this.readCheckpoint() : undefined;
    if (checkpoint) check?.(checkpoint.state);
    this.sweep();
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
    this.flushLogs();
    shareWork(this.folder, key, work);
  }

  adopt(key: string): Uint8Array | undefined {
    this.checkHold();
    const work = this.reuse ? adoptWork(this.folder, key, this.mark()) : undefined;
    if (!work) return undefined;
    this.flushLogs();
    appendToLog(this.folder, `Reused from another run: ${work.title}`);
    return work.state;
  }

  private readCheckpoint(): { logs: Record<LogName, number>; state: Uint8Array } {
    const bytes = readFileSync(this.folder.checkpoint);
    const start = bytes.indexOf('\n') + 1;
    const stored = parseJson(bytes.toString('utf8', 0, start));
    refuseNewer(stored, HEADER_VERSION, this.folder.checkpoint);
    const header = headerSchema.safeParse(stored).data;
    const intact = header?.crc32 === undefined || header.crc32 === crc32.buf(bytes.subarray(start));
    if (header?.state !== bytes.length - start || !intact) {
      throw new InputError(`${this.folder.checkpoint} is damaged. Delete it, and resuming trains from the start.`);
    }
    // A copy, so that typed arrays over the state are aligned.
    return { logs: header.logs, state: new Uint8Array(bytes.subarray(start)) };
  }

  /** Removes what killed runners left half written, among the files that only a runner writes. */
  private sweep(): void {
    const { path, checkpoint, progress, adapters, work } = this.folder;
    for (const name of readdirSync(path, { recursive: true, encoding: 'utf8' }).filter(isTemporary)) {
      const file = join(path, name);
      if ([checkpoint, progress, adapters, work].some((own) => file.startsWith(own))) rmSync(file, { force: true });
    }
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

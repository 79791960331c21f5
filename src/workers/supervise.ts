import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { SHARE_ENV } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { isDiskFull, messageOf } from '../contract/errors.ts';
import { entryPath } from '../io/package.ts';
import {
  HEARTBEAT_MILLISECONDS,
  holdsRun,
  readAttempt,
  stopWasRequested,
  writeAttempt,
  type Attempt,
} from '../runs/attempts.ts';
import { CurveIndex } from '../runs/curves.ts';
import { appendToLog } from '../runs/journal.ts';
import type { Job } from '../runs/runner-api.ts';
import type { Outcome, Task } from './worker.ts';

async function runInPool(job: Task): Promise<Outcome> {
  // Ending a worker inside onnxruntime kills the process, so it is never aborted or reaped: it stops itself.
  const pool = new Piscina<Task, Outcome>({
    filename: pathToFileURL(entryPath('worker')).href,
    minThreads: 1,
    maxThreads: 1,
    idleTimeout: Infinity,
    atomics: 'disabled',
    // The worker chooses a GPU through the environment, and a copy of that would not reach the driver.
    env: SHARE_ENV,
  });
  const broken = new Promise<never>((_, reject) => pool.on('error', reject));
  try {
    return await Promise.race([pool.run(job), broken]);
  } catch (error) {
    appendToLog(job.folder, inspect(error));
    return { state: 'failed', error: { message: `The worker crashed: ${messageOf(error)}`, input: false } };
  }
}

/** What becomes of an attempt on a cluster whose job ended at a checkpoint, when nobody asked it to stop. */
function handOver({ kind }: Attempt): Partial<Attempt> {
  if (kind === 'train') return { state: 'queued', pid: null };
  return { state: 'failed', error: { message: 'Slurm ended the evaluation early. Start it again.', input: false } };
}

/** Sees one job through its work, keeping its attempt's file up to date. Each of `signals` ends it at a checkpoint. */
export async function supervise(job: Job, signals: NodeJS.Signals[] = ['SIGINT', 'SIGTERM']): Promise<void> {
  const { folder, attempt: number } = job;
  const attempt = readAttempt(folder, number);
  if (!attempt) throw new Error(`Run ${folder.id} was not claimed for this runner.`);
  const [startedAt, earlier] = [performance.now(), { ...attempt }];
  const record = (changes?: Partial<Attempt>): void => {
    // With no file of its own left to keep, the runner has nothing to wait for.
    const replaced = (readAttempt(folder, number)?.clusterStarts ?? 0) > (attempt.clusterStarts ?? 0);
    if (replaced || !holdsRun(folder, number)) process.kill(process.pid, 'SIGKILL');
    Object.assign(attempt, changes, {
      elapsedSeconds: earlier.elapsedSeconds + (performance.now() - startedAt) / 1000,
      peakMemoryBytes: Math.max(earlier.peakMemoryBytes, process.resourceUsage().maxRSS * 1024),
    });
    writeAttempt(folder, number, attempt);
  };
  const curves = new CurveIndex(folder);
  const heartbeat = setInterval(() => {
    try {
      record();
      curves.catchUp();
    } catch (error) {
      // The worker meets the full disk too, and then ends the run with that cause.
      if (!isDiskFull(error)) throw error;
    }
  }, HEARTBEAT_MILLISECONDS);
  const halt = new Int32Array(new SharedArrayBuffer(4));
  for (const signal of signals) process.on(signal, () => Atomics.store(halt, 0, 1));
  // A limit on the size of files then fails the write, as a full disk does, and does not kill the process.
  process.on('SIGXFSZ', () => undefined);

  let outcome: Partial<Attempt> = { state: 'stopped', error: null };
  if (!stopWasRequested(folder, number)) {
    appendToLog(folder, `Attempt ${number} (${attempt.kind}) started`);
    outcome = await runInPool({ ...job, halt });
  }
  if (attempt.clusterStarts && outcome.state === 'stopped' && !stopWasRequested(folder, number)) {
    outcome = handOver(attempt);
  }

  clearInterval(heartbeat);
  appendToLog(folder, `Attempt ${number} ${outcome.state}`);
  record(outcome);
  // Only now: a run that died just before its last record still needs the checkpoint.
  if (outcome.state === 'finished') rmSync(folder.checkpoint, { force: true });
}

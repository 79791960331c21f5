import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { Piscina } from 'piscina';
import { messageOf } from '../contract/errors.ts';
import { entryPath } from '../io/package.ts';
import {
  HEARTBEAT_MILLISECONDS,
  holdsRun,
  readAttempt,
  requestStop,
  stopWasRequested,
  writeAttempt,
} from '../runs/attempts.ts';
import { appendToLog } from '../runs/journal.ts';
import type { Job } from '../runs/runner-api.ts';
import type { Outcome } from './worker.ts';

async function runInPool(job: Job): Promise<Outcome> {
  // Ending a worker inside onnxruntime kills the process, so it is never aborted or reaped: it stops itself.
  const pool = new Piscina<Job, Outcome>({
    filename: pathToFileURL(entryPath('worker')).href,
    minThreads: 1,
    maxThreads: 1,
    idleTimeout: Infinity,
    atomics: 'disabled',
  });
  const broken = new Promise<never>((_, reject) => pool.on('error', reject));
  try {
    return await Promise.race([pool.run(job), broken]);
  } catch (error) {
    appendToLog(job.folder, inspect(error));
    return { state: 'failed', error: { message: messageOf(error), input: false } };
  }
}

/** Sees one attempt through its work, keeping its file up to date. */
export async function supervise(job: Job): Promise<void> {
  const { folder, attempt: number } = job;
  const attempt = readAttempt(folder, number);
  if (!attempt) throw new Error(`Run ${folder.id} was not claimed for this runner.`);
  const startedAt = performance.now();
  const record = (outcome?: Outcome): void => {
    // With no file of its own left to keep, the runner has nothing to wait for.
    if (!holdsRun(folder, number)) process.kill(process.pid, 'SIGKILL');
    Object.assign(attempt, outcome, {
      elapsedSeconds: (performance.now() - startedAt) / 1000,
      peakMemoryBytes: process.resourceUsage().maxRSS * 1024,
    });
    writeAttempt(folder, number, attempt);
  };
  const heartbeat = setInterval(record, HEARTBEAT_MILLISECONDS);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => requestStop(folder, number));

  let outcome: Outcome = { state: 'stopped', error: null };
  if (!stopWasRequested(folder, number)) {
    appendToLog(folder, `Attempt ${number} (${attempt.kind}) started`);
    outcome = await runInPool(job);
  }

  clearInterval(heartbeat);
  appendToLog(folder, `Attempt ${number} ${outcome.state}`);
  record(outcome);
  // Only now: a run that died just before its last record still needs the checkpoint.
  if (outcome.state === 'finished') rmSync(folder.checkpoint, { force: true });
}

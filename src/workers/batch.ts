// The runner of a Slurm job: `batch.js <workspace> <run> <attempt> [last stage]`.
import { hostname } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../contract/errors.ts';
import { isLive } from '../contract/run.ts';
import { requeueJob } from '../io/slurm.ts';
import { abandonAttempt, amendAttempt, attemptPath, attemptStatus, holdsRun, readAttempt } from '../runs/attempts.ts';
import { readJson } from '../runs/files.ts';
import { runFolderAt } from '../runs/folder.ts';
import { appendToLog } from '../runs/journal.ts';
import { TIME_SIGNAL, type Job } from '../runs/runner-api.ts';
import { workspaceAt } from '../runs/workspace.ts';
import { supervise } from './supervise.ts';

/** Ends a run whose jobs are too short to get anywhere. A month in jobs of four hours takes 180. */
const MAX_STARTS = 500;

async function runJob([home, runId, numberText, until]: string[]): Promise<void> {
  const workspace = workspaceAt(home);
  const [folder, number] = [runFolderAt(join(workspace.runs, runId)), Number(numberText)];
  const { SLURM_JOB_ID: id = '' } = process.env;
  const status = (): ReturnType<typeof attemptStatus> => attemptStatus(folder, number);
  // An earlier job may have ended the attempt.
  if (!holdsRun(folder, number) || !isLive(status().state)) return;

  const clusterStarts = (readAttempt(folder, number)?.clusterStarts ?? 0) + 1;
  if (clusterStarts > MAX_STARTS) {
    return abandonAttempt(
      folder,
      number,
      `${MAX_STARTS} jobs did not end the run. Raise cluster.timeMinutes, and resume.`,
    );
  }
  amendAttempt(folder, number, { state: 'running', pid: process.pid, host: hostname(), clusterStarts });
  appendToLog(folder, `Slurm job ${id} started`);

  let outOfTime = false;
  process.on(TIME_SIGNAL, () => {
    if (!outOfTime) appendToLog(folder, `Slurm job ${id} is near its time limit`);
    outOfTime = true;
  });
  const evaluation = readJson(attemptPath(folder, number, 'request'));
  const job = { workspace, folder, attempt: number, evaluation, until } as Job;
  // Slurm sends SIGTERM to a job that it pre-empts, and requeues it by itself.
  await supervise(job, ['SIGTERM', TIME_SIGNAL]);
  if (!outOfTime || status().state !== 'queued') return;
  // Where a job may not requeue itself, the lab sends a new one.
  await requeueJob(id).catch((error: unknown) => appendToLog(folder, messageOf(error)));
}

void runJob(process.argv.slice(2)).then(() => process.exit());

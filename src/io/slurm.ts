// Slurm's commands. Every value is an argument of its own, and no shell sees it.
import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import { InputError, messageOf } from '../contract/errors.ts';

const TIMEOUT_MILLISECONDS = 45_000;

export interface SlurmJob {
  /** As Slurm writes it: PENDING, RUNNING, TIMEOUT and so on. */
  state: string;
  /** Why a pending job waits. */
  reason: string;
}

async function ask(command: string, args: string[], env = process.env): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { env, timeout: TIMEOUT_MILLISECONDS, maxBuffer: 2 ** 26 }))
      .stdout;
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    throw new InputError(
      code === 'ENOENT'
        ? `Slurm's ${command} is not on the PATH. Start the lab on a login node, or set cluster.enabled to false.`
        : `Slurm's ${command} failed: ${stderr.trim() || messageOf(error)}`,
    );
  }
}

/** Gives the job's id. An option that is undefined is left out, and one that is true is a flag. */
export async function submitJob(
  options: Record<string, string | number | true | undefined>,
  command: string[],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : value === true ? `--${name}` : `--${name}=${value}`,
  );
  const reply = await ask('sbatch', ['--parsable', ...flags, ...command], env);
  // Sites print their own notices around it.
  const id = /^(\d+)(?:;.*)?$/m.exec(reply)?.[1];
  if (id) return id;
  throw new InputError(`Slurm's sbatch gave no job id: ${reply.trim()}`);
}

/** The user's jobs by id. Slurm forgets one a few minutes after its end. */
export async function listJobs(): Promise<Map<string, SlurmJob>> {
  // SQUEUE_PARTITION and its like would hide jobs.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SQUEUE_')));
  const filter = ['--all', '--states=all', `--user=${userInfo().uid}`];
  const rows = (await ask('squeue', [...filter, '--noheader', '--format=%A|%T|%r'], env)).split('\n');
  return new Map(rows.map((row) => row.trim().split('|')).map(([id, state, reason]) => [id, { state, reason }]));
}

/** Leaves those that have started. */
export async function cancelPendingJobs(ids: string[]): Promise<void> {
  // With no id, scancel would take every pending job of the user.
  if (ids.length > 0) await ask('scancel', ['--quiet', '--state=PENDING', ...ids]);
}

export async function requeueJob(id: string): Promise<void> {
  await ask('scontrol', ['requeue', id]);
}

import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { createBirpc, type BirpcReturn } from 'birpc';
import { InputError, messageOf } from '../contract/errors.ts';
import { bundledNode, entryPath } from '../io/package.ts';
import { amendAttempt } from '../runs/attempts.ts';
import { wire, type Job, type RunnerApi, type RunnerEvents } from '../runs/runner-api.ts';

export type Runner = BirpcReturn<RunnerApi, RunnerEvents>;

/** Electron's own binary dies on a large native allocation, so a runner is always plain Node. */
export function nodePath(): string {
  return process.versions.electron ? process.env.MULTI2_NODE || bundledNode() || 'node' : process.execPath;
}

/** Talks to a new runner until `use` ends. The runner then exits, unless it took a job. */
async function withRunner<Value>(
  options: SpawnOptions,
  use: (runner: Runner, pid: number) => Promise<Value>,
  progress: RunnerEvents['progress'] = () => undefined,
): Promise<Value> {
  const child = spawn(nodePath(), [entryPath('runner')], { ...options, windowsHide: true });
  await once(child, 'spawn').catch((error: unknown) => {
    throw new InputError(`Could not start Node (${messageOf(error)}). Put Node on PATH, or set MULTI2_NODE to it.`);
  });
  const runner = createBirpc<RunnerApi, RunnerEvents>(
    { progress },
    {
      ...wire,
      // A channel that has closed is reported by the exit, below.
      post: (message: object) => child.send(message, () => undefined),
      on: (listener) => child.on('message', listener),
    },
  );
  child.on('exit', (code, signal) => runner.$close(new Error(`The runner ended early (${signal ?? `exit ${code}`}).`)));
  try {
    return await use(runner, child.pid as number);
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}

/** For all that needs the engine, which the main process never loads. */
export function askRunner<Value>(
  use: (runner: Runner) => Promise<Value>,
  progress?: RunnerEvents['progress'],
): Promise<Value> {
  return withRunner({ stdio: ['ignore', 'ignore', 'inherit', 'ipc'] }, use, progress);
}

/** So that the lab, and the person's other work, stay quick beside a run. */
function lowerPriority(pid: number): void {
  const niceness = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
  try {
    setPriority(pid, niceness);
    // Linux first shares the processor evenly between sessions, and a detached runner is a session of its own.
    if (process.platform === 'linux') writeFileSync(`/proc/${pid}/autogroup`, String(niceness));
  } catch {
    // It then runs at the usual priority.
  }
}

/** Hands a waiting attempt to a new runner, which outlives this process. */
export async function launchRunner(job: Job, threads: number): Promise<void> {
  const log = openSync(job.folder.log, 'a');
  const env = { ...process.env, MULTI2_THREADS: process.env.MULTI2_THREADS || String(threads) };
  try {
    await withRunner({ detached: true, env, stdio: ['ignore', log, log, 'ipc'] }, (runner, pid) => {
      lowerPriority(pid);
      amendAttempt(job.folder, job.attempt, { pid, state: 'running' });
      return runner.take(job);
    });
  } finally {
    closeSync(log);
  }
}

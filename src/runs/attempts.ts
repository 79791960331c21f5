// Each time that a runner takes a run is an attempt: attempts/1.json, 2.json and so on. The newest one holds the run.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError, isDiskFull } from '../contract/errors.ts';
import { isLive, type RunError, type RunState } from '../contract/run.ts';
import { sizeOf } from '../io/paths.ts';
import { hasCode, readJson, writeJson } from './files.ts';
import type { RunFolder } from './folder.ts';

/** A runner rewrites its attempt this often. */
export const HEARTBEAT_MILLISECONDS = 2000;
/** Catches what a process id cannot: another machine's runner, and an id that was given to a new process. */
const SILENCE_MILLISECONDS = 30_000;
/** A network disk may show a file as it was a minute ago. */
const CLUSTER_SILENCE_MILLISECONDS = 120_000;

const attemptSchema = z.object({
  kind: z.enum(['train', 'evaluate']),
  /** Null while it waits in the queue. */
  pid: z.int().positive().nullable(),
  host: z.string(),
  queuedAt: z.iso.datetime(),
  state: z.enum(['queued', 'running', 'stopped', 'finished', 'failed']),
  error: z.object({ message: z.string(), input: z.boolean() }).nullable(),
  elapsedSeconds: z.number(),
  peakMemoryBytes: z.number(),
  expectedMemoryBytes: z.number().default(0),
  /** Set for an attempt on a cluster, which may take many jobs: how many have started. */
  clusterStarts: z.int().optional(),
});
export type Attempt = z.infer<typeof attemptSchema>;

export interface Status {
  state: RunState;
  error: RunError | null;
}

/** Only an attempt's runner changes its JSON once it has one. Others leave a request to `stop`, or say why it is `lost`. */
export function attemptPath(
  folder: RunFolder,
  number: number,
  ending: 'json' | 'stop' | 'lost' | 'request' = 'json',
): string {
  return join(folder.attempts, `${number}.${ending}`);
}

/** 0 when there is none. */
export function newestAttempt(folder: RunFolder): number {
  const names = existsSync(folder.attempts) ? readdirSync(folder.attempts) : [];
  return Math.max(0, ...names.map((name) => Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)));
}

export function readAttempt(folder: RunFolder, number: number): Attempt | undefined {
  return attemptSchema.safeParse(readJson(attemptPath(folder, number))).data;
}

export function readAttempts(folder: RunFolder): Attempt[] {
  return Array.from({ length: newestAttempt(folder) }, (_, index) => readAttempt(folder, index + 1) ?? []).flat();
}

export function writeAttempt(folder: RunFolder, number: number, attempt: Attempt): void {
  const path = attemptPath(folder, number);
  try {
    writeJson(path, attempt);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    // The file's own block still has room to tell of a full disk.
    writeFileSync(path, JSON.stringify(attempt).padEnd(sizeOf(path)), { flag: 'r+' });
  }
}

export function amendAttempt(folder: RunFolder, number: number, changes: Partial<Attempt>): void {
  const attempt = readAttempt(folder, number);
  if (attempt) writeAttempt(folder, number, { ...attempt, ...changes });
}

function processLives(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container with no init, a killed runner stays a zombie, which still takes signals.
    return process.platform !== 'linux' || !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** The wall clock runs while a machine sleeps, and the monotonic one does not. */
const clocks = { apart: Date.now() - performance.now(), wokeAt: 0 };

/** A runner that slept with this process has not been silent. */
function silenceOf(folder: RunFolder, number: number): number {
  const apart = Date.now() - performance.now();
  if (apart - clocks.apart > HEARTBEAT_MILLISECONDS) clocks.wokeAt = Date.now();
  clocks.apart = apart;
  const beatAt = statSync(attemptPath(folder, number), { throwIfNoEntry: false })?.mtimeMs;
  return beatAt === undefined ? Infinity : Date.now() - Math.max(beatAt, clocks.wokeAt);
}

/** What became of one attempt. A file that says `running` is believed only while its runner shows life. */
export function attemptStatus(folder: RunFolder, number: number = newestAttempt(folder)): Status {
  const seen = readAttempt(folder, number);
  if (seen && !isLive(seen.state)) return { state: seen.state, error: seen.error };
  const lost = readJson(attemptPath(folder, number, 'lost'));
  if (typeof lost === 'string') return { state: 'failed', error: { message: lost, input: false } };

  const silence = silenceOf(folder, number);
  // Slurm may start a dead job again, so only its own word ends an attempt there.
  const onCluster = seen?.clusterStarts !== undefined;
  if (seen?.pid === null || (onCluster && silence > CLUSTER_SILENCE_MILLISECONDS)) {
    return { state: stopWasRequested(folder, number) ? 'stopped' : 'queued', error: null };
  }
  // A fresh file that cannot be read is a claim being written.
  if (onCluster || (silence < SILENCE_MILLISECONDS && (seen?.host !== hostname() || processLives(seen.pid)))) {
    return { state: stopWasRequested(folder, number) ? 'stopping' : (seen?.state ?? 'queued'), error: null };
  }
  // The runner may have written its outcome and left between the first read and the look at its process.
  const last = readAttempt(folder, number);
  return last && !isLive(last.state) ? { state: last.state, error: last.error } : { state: 'interrupted', error: null };
}

/** A finished run stays finished, however a later evaluation of it ends. */
export function runStatus(folder: RunFolder): Status {
  const number = newestAttempt(folder);
  const status = attemptStatus(folder, number);
  const evaluated = !isLive(status.state) && readAttempt(folder, number)?.kind === 'evaluate';
  return evaluated ? { state: 'finished', error: null } : status;
}

/** Takes the run for the process `pid` or for the queue, and gives the attempt's number. Of two claims at once, one throws. */
export function claimRun(
  folder: RunFolder,
  kind: Attempt['kind'],
  pid: number | null,
  more: Partial<Attempt> = {},
): number {
  const taken = new InputError(
    `Run ${folder.id} is at work. Wait for it, or stop it with \`multi2 stop ${folder.id}\`.`,
  );
  const newest = newestAttempt(folder);
  if (isLive(attemptStatus(folder, newest).state)) throw taken;
  const attempt: Attempt = {
    kind,
    pid,
    host: hostname(),
    queuedAt: new Date().toISOString(),
    state: 'queued',
    error: null,
    elapsedSeconds: 0,
    peakMemoryBytes: 0,
    expectedMemoryBytes: 0,
    ...more,
  };
  mkdirSync(folder.attempts, { recursive: true });
  try {
    writeFileSync(attemptPath(folder, newest + 1), JSON.stringify(attempt), { flag: 'wx' });
  } catch (error) {
    // An empty file would pass for a claim that is being written.
    if (isDiskFull(error)) rmSync(attemptPath(folder, newest + 1), { force: true });
    throw hasCode(error, 'EEXIST') ? taken : error;
  }
  return newest + 1;
}

/** A runner that was frozen for long may wake to find its run resumed or deleted. It must then write nothing. */
export function holdsRun(folder: RunFolder, number: number): boolean {
  return existsSync(attemptPath(folder, number)) && !existsSync(attemptPath(folder, number + 1));
}

export function requestStop(folder: RunFolder, number: number = newestAttempt(folder)): void {
  writeFileSync(attemptPath(folder, number, 'stop'), '');
}

/** Fails an attempt that nothing will see to its end. An outcome that its runner wrote still wins. */
export function abandonAttempt(folder: RunFolder, number: number, message: string): void {
  writeJson(attemptPath(folder, number, 'lost'), message);
}

export function stopWasRequested(folder: RunFolder, number: number): boolean {
  return existsSync(attemptPath(folder, number, 'stop'));
}

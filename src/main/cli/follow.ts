import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../contract/errors.ts';
import type { LabApi } from '../../contract/lab.ts';
import { isLive, type Run } from '../../contract/run.ts';
import { STAGE_TITLES } from '../../reports/format.ts';
import type { Status } from '../../runs/attempts.ts';
import type { CliContext } from './context.ts';

const POLL_MILLISECONDS = 250;
const INTERRUPTED_BY_USER = 130;

function showProgress({ progress: bar }: CliContext, { state, progress }: Run): void {
  if (state === 'queued') bar.update('Waiting in the queue (--now skips it)', 0, 0);
  else if (state === 'stopping') bar.update('Stopping at a checkpoint', 0, 0);
  else if (progress) {
    const { stage, activity, done, total, secondsLeft } = progress;
    bar.update(`${STAGE_TITLES[stage]}: ${activity}`, done, total, secondsLeft);
  }
}

/** Shows a run's progress until no runner holds it. */
export async function follow(context: CliContext, lab: LabApi, id: string): Promise<Run> {
  for (;;) {
    const run = await lab.getRun(id);
    if (!isLive(run.state)) return run;
    showProgress(context, run);
    await sleep(POLL_MILLISECONDS);
  }
}

/** Ctrl-C stops the run or grid `id`. A second one leaves, and the runner stops by itself. */
export function onInterrupt(context: CliContext, id: string, stop: () => Promise<unknown>): void {
  let askedAt: number | undefined;
  const interrupt = (): void => {
    // npm passes a terminal's Ctrl-C on, so one key press can arrive twice.
    if (askedAt !== undefined && Date.now() - askedAt > 500) process.exit();
    if (askedAt !== undefined) return;
    askedAt = Date.now();
    process.exitCode = INTERRUPTED_BY_USER;
    context.note(`Stopping. Press Ctrl-C again not to wait; \`multi2 show ${id}\` then says how to continue.`);
    void stop();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
}

/** Follows what this command started, so Ctrl-C stops it. */
export async function attend(context: CliContext, lab: LabApi, id: string, announcement: string): Promise<Run> {
  onInterrupt(context, id, () => lab.stopRun(id));
  context.note(announcement);
  return follow(context, lab, id);
}

/** Makes the command fail if its runner did. */
export function checkOutcome(context: CliContext, run: Run, { state, error }: Status): void {
  if (error?.input) throw new InputError(error.message);
  if (state !== 'failed' && state !== 'interrupted') return;
  context.note(
    `error: ${error?.message ?? 'The runner died, perhaps for lack of memory.'}\nSee run.log in ${run.folder}`,
  );
  process.exitCode = 1;
}

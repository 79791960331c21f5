// What the desktop does about runs while no one looks at them.
import type { Lab } from '../../contract/lab.ts';
import { isLive, type Run } from '../../contract/run.ts';
import { formatPoints, splitName } from '../../reports/format.ts';

export interface Desk {
  /** From 0 to 1, or null when nothing runs. */
  setProgress(share: number | null): void;
  keepAwake(wanted: boolean): void;
  notify(runId: string, title: string, body: string): void;
}

function shareOf({ stages }: Run): number {
  const shares = stages.map(({ status, done, total }) =>
    status === 'done' ? 1 : status === 'active' ? done / (total || 1) : 0,
  );
  return shares.reduce((sum, share) => sum + share, 0) / stages.length;
}

/** A stop was asked for, so it is no news. */
function newsOf(before: Run, run: Run): [title: string, body: string] | undefined {
  const { name, state, collapse, error, evaluationFault } = run;
  if (state === 'failed') return [`${name} failed`, error?.message ?? ''];
  if (state === 'interrupted') return [`${name} lost its process`, 'Resume continues from the last checkpoint.'];
  if (evaluationFault) return [`The evaluation of ${name} did not finish`, evaluationFault];
  if (collapse && !before.collapse) {
    return [
      `${name} has collapsed`,
      `Validation fell from ${formatPoints(collapse.best)} to ${formatPoints(collapse.latest)}.`,
    ];
  }
  if (state !== 'finished') return undefined;
  const result = run.results.at(-1);
  return [
    `${name} finished`,
    result?.performance == null ? '' : `${formatPoints(result.performance)} on ${splitName(result.split)}.`,
  ];
}

export function attendRuns(lab: Pick<Lab, 'queue' | 'getRun' | 'onChange'>, desk: Desk): void {
  const live = new Map<string, Run>();

  async function look(runId: string): Promise<void> {
    // It may have been deleted, or be of a newer lab.
    const run = await lab.getRun(runId).catch(() => undefined);
    const before = live.get(runId);
    const news = before && run && newsOf(before, run);
    if (news) desk.notify(runId, ...news);
    if (run && isLive(run.state)) live.set(runId, run);
    else live.delete(runId);

    const shares = [...live.values()].filter(({ state }) => state !== 'queued').map(shareOf);
    desk.keepAwake(live.size > 0);
    desk.setProgress(shares.length > 0 ? Math.min(...shares) : null);
  }

  lab.onChange(({ runId }) => runId && void look(runId));
  lab.queue().then((jobs) => Promise.all(jobs.map(({ runId }) => look(runId))), console.error);
}

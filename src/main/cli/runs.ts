import { rmSync } from 'node:fs';
import type { Run } from '../../contract/run.ts';
import { presetOrFileExperiment } from '../experiments.ts';
import { openLab } from '../lab.ts';
import { parseAssignment } from '../settings.ts';
import type { CliContext } from './context.ts';
import { attend, checkOutcome, follow } from './follow.ts';
import { describeRun, describeRuns } from './report.ts';

function conclude(context: CliContext, run: Run): void {
  checkOutcome(context, run, run);
  context.print(run, describeRun({ ...run, error: null }));
}

export async function run(
  context: CliContext,
  name: string,
  options: { set?: string[]; now?: boolean },
): Promise<void> {
  const experiment = presetOrFileExperiment(name, (options.set ?? []).map(parseAssignment));
  const lab = await openLab({ now: options.now });
  const { id } = await lab.startExperiment(experiment);
  const ended = await attend(context, lab, id, `Run ${id} (${experiment.name}). Ctrl-C stops it at a checkpoint.`);
  // Bad input that showed only during set-up: the run holds nothing, and what it downloaded is cached elsewhere.
  if (ended.error?.input && ended.progress?.stage === 'setup') rmSync(ended.folder, { recursive: true, maxRetries: 5 });
  conclude(context, ended);
}

export async function resume(context: CliContext, id: string, options: { now?: boolean }): Promise<void> {
  const lab = await openLab(options);
  const resumed = await lab.resumeRun(id);
  if (resumed.state === 'finished') return conclude(context, resumed);
  conclude(context, await attend(context, lab, resumed.id, `Resuming run ${resumed.id} (${resumed.name}).`));
}

export async function show(context: CliContext, id: string, options: { follow?: boolean }): Promise<void> {
  const lab = await openLab();
  const shown = options.follow ? await follow(context, lab, id) : await lab.getRun(id);
  context.print(shown, describeRun(shown));
}

export async function stop(context: CliContext, id: string): Promise<void> {
  const lab = await openLab();
  await show(context, (await lab.stopRun(id)).id, { follow: true });
}

export async function list(context: CliContext): Promise<void> {
  const runs = await (await openLab()).listRuns();
  context.print(runs, describeRuns(runs));
}

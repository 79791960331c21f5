import type { EvaluationChoice } from '../../contract/api/runs.ts';
import type { Result } from '../../contract/run.ts';
import { attemptStatus } from '../../runs/attempts.ts';
import { findRunFolder } from '../../runs/folder.ts';
import { openLab } from '../lab.ts';
import type { CliContext } from './context.ts';
import { describeRun } from './describe.ts';
import { attend, checkOutcome } from './follow.ts';

export interface EvalOptions extends EvaluationChoice {
  now?: boolean;
}

/** Prints only the new rows. `show` has them beside the earlier ones. */
export async function evaluate(context: CliContext, prefix: string, options: EvalOptions): Promise<void> {
  const lab = await openLab({ now: options.now });
  const { id, experiment } = await lab.getRun(prefix);
  const asked = await lab.evaluateRun(id, options);
  const run = await attend(context, lab, id, `Evaluating run ${id} (${experiment.name}).`);

  const status = attemptStatus(findRunFolder(context.workspace.runs, id));
  checkOutcome(context, run, status);
  if (status.state !== 'finished') {
    return context.print({ ...run, ...status, results: [] }, `The evaluation did not finish: it is ${status.state}.`);
  }
  const isNew = ({ stage, checkpoint, split }: Result): boolean =>
    asked.some((row) => row.stage === stage && row.checkpoint === checkpoint && row.split === split);
  const shown = { ...run, results: run.results.filter(isNew), oracles: run.oracles.filter(isNew) };
  context.print(shown, describeRun(shown));
}

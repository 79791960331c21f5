import { basename } from 'node:path';
import { z } from 'zod';
import { splitSchema, type Split, type Task } from '../../contract/benchmark.ts';
import { InputError } from '../../contract/errors.ts';
import { ORACLES, type Experiment } from '../../contract/experiment.ts';
import { isPrompted } from '../../contract/methods.ts';
import type { Result } from '../../contract/run.ts';
import { finalStage, keepsBest, stagesOf } from '../../contract/stages.ts';
import { splitLines } from '../../io/text.ts';
import { attemptStatus } from '../../runs/attempts.ts';
import { findRunFolder } from '../../runs/folder.ts';
import type { EvaluationRequest } from '../../runs/runner-api.ts';
import { openLab } from '../lab.ts';
import { readUserFile } from '../user-file.ts';
import type { CliContext } from './context.ts';
import { attend, checkOutcome } from './follow.ts';
import { parseLine } from './lines.ts';
import { describeRun } from './describe.ts';

const MAX_MEGABYTES = 100;

export interface EvalOptions {
  stage?: EvaluationRequest['stage'];
  checkpoint?: EvaluationRequest['checkpoint'];
  split?: Split;
  tasks?: string;
  limit?: number;
  now?: boolean;
}

const taskLineSchema = z.object({ id: z.union([z.string().min(1), z.int()]), task: z.string().min(1).optional() });

export async function readTasks(path: string): Promise<Task[]> {
  const tasks = new Map<string, Task>();
  for await (const line of splitLines([readUserFile(path, MAX_MEGABYTES)], path, MAX_MEGABYTES)) {
    const row = parseLine(line, taskLineSchema, path, '{"id": "...", "task": "..."}');
    const id = String(row.id);
    if (tasks.has(id)) throw new InputError(`Line ${line.number} of ${path} repeats the id ${JSON.stringify(id)}.`);
    tasks.set(id, { id, source: row.task });
  }
  if (tasks.size === 0) throw new InputError(`${path} holds no tasks.`);
  return [...tasks.values()];
}

async function requestOf(options: EvalOptions, experiment: Experiment): Promise<EvaluationRequest> {
  const { stage = finalStage(experiment), limit } = options;
  const defaults = experiment.evaluation;
  const has: string[] = isPrompted(experiment.method)
    ? ['prompted']
    : ['untrained', ...stagesOf(experiment), ...ORACLES];
  if (!has.includes(stage)) throw new InputError(`A run of ${experiment.method} has no ${stage} agent.`);
  const checkpoint = keepsBest(stage) ? (options.checkpoint ?? defaults.checkpoint) : 'last';
  if (options.tasks === undefined) {
    const sets = (options.split ? [options.split] : defaults.splits).map((split) => ({ split }));
    return { stage, checkpoint, sets, limit: limit ?? defaults.tasks };
  }
  // A file that is named like a split must not replace that split's result.
  const name = basename(options.tasks);
  const split = splitSchema.safeParse(name).success ? `./${name}` : name;
  return { stage, checkpoint, sets: [{ split, tasks: await readTasks(options.tasks) }], limit };
}

/** Prints only the new rows. `show` has them beside the earlier ones. */
export async function evaluate(context: CliContext, prefix: string, options: EvalOptions): Promise<void> {
  const lab = await openLab({ now: options.now });
  const { id, experiment } = await lab.getRun(prefix);
  const request = await requestOf(options, experiment);
  await lab.startEvaluation(id, request);
  const run = await attend(context, lab, id, `Evaluating run ${id} (${experiment.name}).`);

  const status = attemptStatus(findRunFolder(context.workspace.runs, id));
  checkOutcome(context, run, status);
  if (status.state !== 'finished') {
    return context.print({ ...run, ...status, results: [] }, `The evaluation did not finish: it is ${status.state}.`);
  }
  const isNew = ({ stage, checkpoint, split }: Result): boolean =>
    stage === request.stage && checkpoint === request.checkpoint && request.sets.some((set) => set.split === split);
  const shown = { ...run, results: run.results.filter(isNew), oracles: run.oracles.filter(isNew) };
  context.print(shown, describeRun(shown));
}

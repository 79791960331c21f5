// From what a person asks to evaluate, to a runner's request.
import { basename } from 'node:path';
import { z } from 'zod';
import type { EvaluationChoice } from '../contract/api/runs.ts';
import { splitSchema, type Task } from '../contract/benchmark.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import { agentsOf, finalStage, keepsBest } from '../contract/stages.ts';
import { splitLines } from '../io/text.ts';
import type { EvaluationRequest } from '../runs/runner-api.ts';
import { parseLine } from './lines.ts';
import { readUserFile } from './user-file.ts';

const MAX_MEGABYTES = 100;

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

export async function evaluationRequestOf(
  options: EvaluationChoice,
  experiment: Experiment,
): Promise<EvaluationRequest> {
  const { stage = finalStage(experiment), limit } = options;
  const defaults = experiment.evaluation;
  if (!agentsOf(experiment).includes(stage))
    throw new InputError(`A run of ${experiment.method} has no ${stage} agent.`);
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

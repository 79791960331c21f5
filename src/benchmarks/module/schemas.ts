// What a user's module must give. Parsing only checks: methods are called on the original objects, to keep `this`.
import { z } from 'zod';
import { episodeSchema, segmentSchema, stepSchema } from '../../contract/episode.ts';

const MAX_TEXT_CHARACTERS = 1_000_000;

const method = z.custom((value) => typeof value === 'function', 'expected a function');
const score = z.number().max(1, 'a full score is 1, so divide by your maximum');

export const textSchema = z.string().max(MAX_TEXT_CHARACTERS);
export const verdictSchema = z.boolean();
export const judgeSchema = method;

export const benchmarkSchema = z.object({
  version: z.string().optional(),
  concurrency: z.int().min(1).optional(),
  tasks: method,
  open: method,
  demonstrate: method.optional(),
  close: method.optional(),
});

export const tasksSchema = z
  .array(z.strictObject({ id: z.string().min(1), source: textSchema.optional() }))
  .refine((tasks) => new Set(tasks.map(({ id }) => id)).size === tasks.length, 'two tasks have the same id');

export const environmentSchema = z.object({
  task: textSchema.min(1),
  observation: textSchema,
  step: method,
  judge: method.optional(),
  state: method.optional(),
  close: method.optional(),
});

export const outcomeSchema = z.object({ observation: textSchema, score, done: z.boolean(), valid: z.boolean() });

const line = textSchema.regex(/^[^\r\n]+$/, 'expected one line of text');

/** The task's id, the executor's flags and the final score follow from the rest, so the module leaves them out. */
export const demonstrationSchema = episodeSchema.pick({ task: true }).extend({
  segments: z
    .array(segmentSchema.extend({ subgoal: line, steps: z.array(stepSchema.extend({ command: line, score })).min(1) }))
    .min(1),
});

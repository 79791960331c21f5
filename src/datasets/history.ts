import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import type { Recording } from './recording.ts';
import { isRecord, parseRow } from './rows.ts';

// The simulator writes its numbers as strings.
const number = z
  .union([z.string().trim().min(1), z.number(), z.bigint()], 'expected a number')
  .transform(Number)
  .pipe(z.number());
const historySchema = z.object({
  taskName: z.string(),
  variationIdx: number,
  taskDescription: z.string(),
  history: z.array(z.object({ action: z.string(), observation: z.string(), score: number })),
});

export function isHistory(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && 'history' in value;
}

/** Reads ScienceWorld's run history, bare or as its Python package wraps it in `{episodeIdx, notes, history}`. */
export function readHistory(value: Record<string, unknown>): Recording {
  const run = parseRow(historySchema, isRecord(value.history) ? value.history : value);
  // The package's own opening `look around` is the first observation, not the agent's step.
  const opening = run.history[0]?.action === 'look around' ? run.history.shift() : undefined;
  const steps = run.history.map(({ action, observation, score }) => ({
    command: action,
    observation,
    score,
    valid: true,
  }));
  if (steps.length === 0) throw new InputError('the history has no command.');
  return {
    id: `${run.taskName}:${run.variationIdx}`,
    benchmark: 'scienceworld',
    opening: run.taskDescription,
    observation: opening?.observation ?? '',
    steps,
    score: steps.at(-1)!.score,
    notes: [],
  };
}

import type { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { splitLines, type Line } from '../io/text.ts';
import { parseJson } from '../runs/files.ts';

const MAX_LINE_MEGABYTES = 100;

/** The lines of stdin that are not blank, as they come. */
export async function* inputLines(): AsyncGenerator<Line> {
  for await (const { text, number } of splitLines(process.stdin.setEncoding('utf8'), 'The input', MAX_LINE_MEGABYTES)) {
    yield { text: text.replace(/^\uFEFF/, ''), number };
  }
}

/** `shape` shows a right line, and `source` names where this one is from. */
export function parseLine<Value>(line: Line, schema: z.ZodType<Value>, source: string, shape: string): Value {
  const parsed = schema.safeParse(parseJson(line.text.trim()));
  if (!parsed.success)
    throw new InputError(`Line ${line.number} of ${source} is not JSON of the form ${shape}, on one line.`);
  return parsed.data;
}

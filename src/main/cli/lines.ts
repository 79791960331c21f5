import { createInterface } from 'node:readline';
import type { z } from 'zod';
import { InputError } from '../../contract/errors.ts';
import { parseJson } from '../../runs/files.ts';

interface Line {
  text: string;
  /** Counts from 1, blank lines too. */
  number: number;
}

/** The lines that are not blank, as they come. */
export async function* linesOf(input: NodeJS.ReadableStream): AsyncGenerator<Line> {
  const reader = createInterface({ input, crlfDelay: Infinity });
  let number = 0;
  try {
    for await (const line of reader) {
      number++;
      if (line.trim() !== '') yield { text: line.replace(/^\uFEFF/, ''), number };
    }
  } finally {
    reader.close();
  }
}

/** `shape` shows a right line, and `source` names where this one is from. */
export function parseLine<Value>(line: Line, schema: z.ZodType<Value>, source: string, shape: string): Value {
  const parsed = schema.safeParse(parseJson(line.text));
  if (!parsed.success) throw new InputError(`Line ${line.number} of ${source} is not JSON of the form ${shape}.`);
  return parsed.data;
}

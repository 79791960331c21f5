import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { InputError, messageOf } from '../contract/errors.ts';

/** One of a model's or adapter's JSON files, checked against `schema`. */
export function readJsonFile<Value>(path: string, schema: z.ZodType<Value>): Value {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error).replaceAll(/\s+/g, ' ') : messageOf(error);
    throw new InputError(`Cannot read ${path}: ${cause}`);
  }
}

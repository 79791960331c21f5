import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { writeAtomically } from '../io/atomic.ts';
import { sizeOf } from '../io/paths.ts';

const NEWLINE = 0x0a;

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return (error as NodeJS.ErrnoException).code === code;
}

/** Undefined for a file that is missing or damaged. */
export function readJson(path: string): unknown {
  try {
    return parseJson(readFileSync(path, 'utf8'));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

export function writeJson(path: string, value: unknown): void {
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function refuseNewer(stored: unknown, version: number, path: string): void {
  const found = (stored as { version?: unknown } | null | undefined)?.version;
  if (typeof found === 'number' && found > version) {
    throw new InputError(`${path} has format version ${found}, and this lab reads up to ${version}. Update the lab.`);
  }
}

/** Changes whenever the file, or the list of a folder's entries, does. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.mtimeMs}:${stats?.size}`;
}

/** The bytes in [start, end), or as many of them as there are. */
export function readRange(path: string, start: number, end: number = sizeOf(path)): Buffer {
  if (end <= start) return Buffer.alloc(0);
  const bytes = Buffer.alloc(end - start);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

export interface LogLine<Row> {
  row: Row;
  /** Its bytes in the file are [start, end). */
  start: number;
  end: number;
}

/** The rows whose line holds one of `texts`. The others are never parsed, which makes this fast on a long log. */
export function searchLog<Row>(path: string, schema: z.ZodType<Row>, texts: string[]): Row[] {
  const bytes = readRange(path, 0);
  const starts = texts.flatMap((text) => {
    const found: number[] = [];
    for (let at = -1; (at = bytes.indexOf(text, at + 1)) >= 0;) found.push(bytes.lastIndexOf(NEWLINE, at) + 1);
    return found;
  });
  return [...new Set(starts)]
    .sort((a, b) => a - b)
    .flatMap(
      (start) => schema.safeParse(parseJson(bytes.toString('utf8', start, bytes.indexOf(NEWLINE, start)))).data ?? [],
    );
}

/** The whole lines of a JSONL log from byte `from`, less damaged ones. A torn last line is left for the next read. */
export function readLog<Row>(
  path: string,
  schema: z.ZodType<Row>,
  from = 0,
  to?: number,
): { lines: LogLine<Row>[]; end: number } {
  const bytes = readRange(path, from, to);
  const lines: LogLine<Row>[] = [];
  let start = 0;
  for (let end; (end = bytes.indexOf(NEWLINE, start) + 1) > 0; start = end) {
    const parsed = schema.safeParse(parseJson(bytes.toString('utf8', start, end)));
    if (parsed.success) lines.push({ row: parsed.data, start: from + start, end: from + end });
  }
  return { lines, end: from + start };
}

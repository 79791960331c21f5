import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { JSONParser, TokenType } from '@streamparser/json';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { z } from 'zod';
import { InputError, messageOf } from '../contract/errors.ts';
import { MAX_DEPTH, parseShallowJson, TOO_DEEP } from '../io/json.ts';
import { decodeText, splitLines, unreadableReason } from '../io/text.ts';

export const DATA_FILE = /\.(parquet|(json|jsonl|ndjson)(\.gz)?)$/i;

const MAX_ROW_MEGABYTES = 200;
/** Parquet writers aim at 128 MB. */
const MAX_ROW_GROUP_MEGABYTES = 2000;
const CHUNK_BYTES = 1 << 18;

export interface Row<Value = unknown> {
  /** The file and the row, for messages. */
  place: string;
  /** Throws an `InputError` for a bad row, after which the next row can still be read. */
  read: () => Value;
}

/** Gets the bytes of the file that were read so far, and its size. */
export type ByteProgress = (done: number, total: number) => void;

/** Streams the rows of a file whose `name` tells its format. */
export async function* readRows(path: string, name: string, onProgress?: ByteProgress): AsyncGenerator<Row> {
  if (!DATA_FILE.test(name)) {
    throw new InputError(`${name} is not named as a data file: .json or .jsonl, with or without .gz, or .parquet.`);
  }
  try {
    if (/\.parquet$/i.test(name)) yield* parquetRows(path, name, onProgress);
    else yield* (/\.json(\.gz)?$/i.test(name) ? jsonRows : lineRows)(readText(path, name, onProgress), name);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`${name} cannot be read: ${unreadableReason(error)}.`);
  }
}

/** Checks a row's shape, naming the first field that is wrong. */
export function parseRow<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(path.length > 0 ? `${z.core.toDotPath(path)}: ${message}.` : `${message}.`);
}

/** Runs `work`, and puts `place` before the message of any `InputError`. */
export function at<Value>(place: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

async function* readText(path: string, name: string, onProgress?: ByteProgress): AsyncGenerator<string> {
  const { size } = await stat(path);
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // The pipeline's error reaches the loop below through the last stream.
  const bytes = /\.gz$/i.test(name) ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) : file;
  for await (const text of decodeText(bytes)) {
    yield text;
    onProgress?.(file.bytesRead, size);
  }
}

async function* lineRows(texts: AsyncIterable<string>, name: string): AsyncGenerator<Row> {
  for await (const { text, number } of splitLines(texts, name, MAX_ROW_MEGABYTES)) {
    yield { place: `${name}, line ${number}`, read: () => parseLine(text) };
  }
}

function parseLine(line: string): unknown {
  try {
    return parseShallowJson(line);
  } catch (error) {
    const hint = /^\s*[[{]\s*$/.test(line) ? ' A file whose rows span lines must be named .json.' : '';
    throw new InputError(`it is not JSON: ${messageOf(error)}.${hint}`);
  }
}

/**
 * The rows of a JSON document are the items of its array, or the numbered members of its object, as ScienceWorld saves
 * them. Any other object, and an array of chat messages, is one row. Documents may follow one another.
 */
async function* jsonRows(texts: AsyncIterable<string>, name: string): AsyncGenerator<Row> {
  const ready: Row[] = [];
  let count = 0;
  let characters = 0;
  let depth = 0;
  let members: [string | number, unknown][] = [];
  const place = (): string => `${name}, row ${count + 1}`;
  const emit = (value: unknown): void => {
    ready.push({ place: place(), read: () => value });
    count++;
    characters = 0;
  };

  const parser = new JSONParser({ paths: ['$.*'], keepStack: false, separator: '', stringBufferSize: 1 << 16 });
  parser.onValue = ({ key, value }) => {
    const isMessage = isRecord(value) && ('role' in value || 'from' in value);
    const isRow = typeof key === 'number' ? !isMessage : /^\d+$/.test(key!);
    if (isRow && members.length === 0) emit(value);
    else members.push([key!, value]);
  };
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      if (++depth > MAX_DEPTH) throw new Error(TOO_DEEP);
    } else if (depth === 0) throw new Error('an array or an object should start here');
    else if ((token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) && --depth === 0) {
      if (members.length === 0) return;
      emit(token === TokenType.RIGHT_BRACE ? Object.fromEntries(members) : members.map(([, value]) => value));
      members = [];
    }
  };
  const parse = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      throw new InputError(`${place()}: it is not JSON: ${messageOf(error)}.`);
    }
  };

  for await (const text of texts) {
    parse(() => parser.write(text));
    yield* ready.splice(0);
    if ((characters += text.length) > MAX_ROW_MEGABYTES * 1e6) {
      throw new InputError(
        `${place()}: it is larger than ${MAX_ROW_MEGABYTES} MB. Save the data with one row to a line.`,
      );
    }
  }
  if (depth > 0) throw new InputError(`${place()}: the file ends too early. Was it cut short?`);
  parse(() => parser.end());
}

async function* parquetRows(path: string, name: string, onProgress?: ByteProgress): AsyncGenerator<Row> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  let count = 0;
  for (const group of metadata.row_groups) {
    if (group.total_byte_size > MAX_ROW_GROUP_MEGABYTES * 1e6) {
      throw new Error(`a row group is larger than ${MAX_ROW_GROUP_MEGABYTES} MB. Save it with smaller ones`);
    }
    const range = { rowStart: count, rowEnd: count + Number(group.num_rows) };
    for (const value of await parquetReadObjects({ file, metadata, compressors, ...range })) {
      yield { place: `${name}, row ${++count}`, read: () => value };
      onProgress?.(Math.round((file.byteLength * count) / Number(metadata.num_rows)), file.byteLength);
    }
  }
}

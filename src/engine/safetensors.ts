import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf } from '../contract/errors.ts';
import { parseShallowJson } from '../io/json.ts';
import type { Constant, FileRange } from './graph/tensor.ts';
import { readJsonFile } from './json-file.ts';

const MAX_HEADER_BYTES = 100_000_000;
const FLOAT_TYPES = new Map<string, { type: Constant['type']; bytes: number }>([
  ['F32', { type: 'float32', bytes: 4 }],
  ['F16', { type: 'float16', bytes: 2 }],
  ['BF16', { type: 'bfloat16', bytes: 2 }],
]);

const whole = z.int().min(0);
const entrySchema = z.object({ dtype: z.string(), shape: z.array(whole), data_offsets: z.tuple([whole, whole]) });
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** Tensors by name, as constants that point into their files. */
export type StoredTensors = Map<string, Constant>;

export const sizeOf = (shape: readonly number[]): number => shape.reduce((product, dim) => product * dim, 1);

function readRange({ path, offset, length }: FileRange): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, offset);
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** Reads the header alone. Tensors that are not floating-point are left out. */
export function openSafetensors(file: string): StoredTensors {
  try {
    // The runtime refuses links that leave a folder, and a Hugging Face snapshot is made of them.
    const path = realpathSync(file);
    const { size } = statSync(path);
    const length = Number(readRange({ path, offset: 0, length: 8 }).readBigUInt64LE());
    if (length > Math.min(MAX_HEADER_BYTES, size - 8)) throw new Error('it is not a whole safetensors file');
    const header = z
      .looseObject({})
      .safeParse(parseShallowJson(readRange({ path, offset: 8, length }).toString())).data;
    if (!header) throw new Error('its header is not a map of tensors');
    delete header.__metadata__;

    const tensors: StoredTensors = new Map();
    let unclaimed = size - 8 - length;
    for (const [name, value] of Object.entries(header)) {
      const entry = entrySchema.safeParse(value).data;
      if (!entry) throw new Error(`its header's entry for ${name} is malformed`);
      const format = FLOAT_TYPES.get(entry.dtype);
      if (!format) continue;
      const [start, end] = entry.data_offsets.map((offset) => 8 + length + offset);
      if (end > size) throw new Error(`it ends before ${name} does, so it is incomplete`);
      if (end - start !== sizeOf(entry.shape) * format.bytes) throw new Error(`${name} does not match its shape`);
      // Tensors that share bytes would let a small file ask for any amount of memory.
      if ((unclaimed -= end - start) < 0) throw new Error('its tensors overlap');
      const data = { path, offset: start, length: end - start };
      tensors.set(name, { op: 'constant', data, shape: entry.shape, type: format.type });
    }
    return tensors;
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

/** A model folder's weights, from one file or from shards. */
export function openWeights(folder: string): StoredTensors {
  const [single, index] = ['model.safetensors', 'model.safetensors.index.json'].map((name) => join(folder, name));
  if (existsSync(single) || !existsSync(index)) return openSafetensors(single);
  const shards = [...new Set(Object.values(readJsonFile(index, indexSchema).weight_map))];
  const stray = shards.find((shard) => basename(shard) !== shard);
  if (stray !== undefined) throw new InputError(`${index} names ${stray}, which is not a file of its own folder.`);
  return new Map(shards.flatMap((shard) => [...openSafetensors(join(folder, shard))]));
}

export interface NamedValues {
  name: string;
  shape: readonly number[];
  values: Float32Array;
}

/** What comes before the tensors' bytes in a file. */
export function safetensorsHeader(tensors: readonly Omit<NamedValues, 'values'>[], dtype: 'F32' | 'BF16'): Buffer {
  const { bytes } = FLOAT_TYPES.get(dtype)!;
  let end = 0;
  const entries = tensors.map(({ name, shape }): [string, unknown] => [
    name,
    { dtype, shape, data_offsets: [end, (end += bytes * sizeOf(shape))] },
  ]);
  const json = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }));
  // Spaces pad the header, so that the data is aligned.
  const header = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - 8));
  json.copy(header, 8);
  return header;
}

export function encodeSafetensors(tensors: readonly NamedValues[]): Buffer {
  const parts = tensors.map(({ values }) => Buffer.from(values.slice().buffer));
  return Buffer.concat([safetensorsHeader(tensors, 'F32'), ...parts]);
}

// Models with the shapes and the file layout of the paper's backbones, and random weights, for benchmarks with no download.
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../src/contract/random.ts';
import { parseBackboneConfig } from '../src/engine/config.ts';
import { weightSpecs } from '../src/engine/llama.ts';
import type { ParameterSpec } from '../src/engine/parameters.ts';
import { safetensorsHeader, sizeOf } from '../src/engine/safetensors.ts';

const SEVEN_B = {
  hidden_size: 4096,
  intermediate_size: 14_336,
  num_hidden_layers: 32,
  num_attention_heads: 32,
  num_key_value_heads: 8,
  rms_norm_eps: 1e-5,
};

const QWEN = {
  model_type: 'qwen2',
  vocab_size: 151_936,
  num_key_value_heads: 2,
  max_position_embeddings: 32_768,
  rope_theta: 1e6,
  tie_word_embeddings: true,
};

export const SHAPES = {
  /** For a GPU with little memory. */
  'qwen-0.5b': { ...QWEN, hidden_size: 896, intermediate_size: 4864, num_hidden_layers: 24, num_attention_heads: 14 },
  'qwen-3b': {
    ...QWEN,
    hidden_size: 2048,
    intermediate_size: 11_008,
    num_hidden_layers: 36,
    num_attention_heads: 16,
  },
  'mistral-7b': {
    ...SEVEN_B,
    model_type: 'mistral',
    vocab_size: 32_768,
    max_position_embeddings: 32_768,
    rope_theta: 1e6,
    sliding_window: null,
  },
  'llama-8b': {
    ...SEVEN_B,
    model_type: 'llama',
    vocab_size: 128_256,
    max_position_embeddings: 131_072,
    rope_theta: 5e5,
    rope_scaling: {
      rope_type: 'llama3',
      factor: 8,
      low_freq_factor: 1,
      high_freq_factor: 4,
      original_max_position_embeddings: 8192,
    },
  },
  /** For trying a benchmark in seconds. */
  small: {
    model_type: 'llama',
    vocab_size: 4096,
    hidden_size: 64,
    intermediate_size: 128,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    max_position_embeddings: 4096,
  },
};
export type ShapeName = keyof typeof SHAPES;

const SHARD_BYTES = 5e9;
/** A prime, so that no two rows of a matrix are the same stretch of the noise. */
const NOISE_LENGTH = 4_194_301;
const BFLOAT16_ONE = 0x3f80;

/** In bfloat16, which is the upper half of a float32. The spread is 0.02, as models start. */
function noise(): Uint16Array {
  const random = new Random('random model');
  const floats = new Float32Array(NOISE_LENGTH).map(() => 0.07 * (random.float() - 0.5));
  return Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
}

function writeShard(path: string, specs: readonly ParameterSpec[], values: Uint16Array, random: Random): void {
  const file = openSync(path, 'w');
  writeSync(file, safetensorsHeader(specs, 'BF16'));
  for (const { name, shape } of specs) {
    let left = sizeOf(shape);
    const source = name.includes('norm') ? new Uint16Array(left).fill(BFLOAT16_ONE) : values;
    for (let start = source === values ? random.below(source.length) : 0; left > 0; start = 0) {
      const part = source.subarray(start, start + left);
      writeFileSync(file, part);
      left -= part.length;
    }
  }
  closeSync(file);
}

/** Writes config.json and sharded bfloat16 weights. `changes` are to the config. */
export function writeRandomModel(folder: string, shape: ShapeName, changes: object = {}): void {
  const json = { ...SHAPES[shape], ...changes };
  const specs = weightSpecs(parseBackboneConfig(json, shape)).flatMap((spec) =>
    json.model_type === 'qwen2' && /[qkv]_proj/.test(spec.name)
      ? [spec, { name: spec.name.replace(/weight$/, 'bias'), shape: spec.shape.slice(0, 1) }]
      : spec,
  );
  const shards: ParameterSpec[][] = [[]];
  let bytes = 0;
  for (const spec of specs) {
    bytes += 2 * sizeOf(spec.shape);
    if (bytes > SHARD_BYTES) {
      shards.push([]);
      bytes = 2 * sizeOf(spec.shape);
    }
    shards[shards.length - 1].push(spec);
  }

  mkdirSync(folder, { recursive: true });
  const [values, random] = [noise(), new Random('offsets')];
  const padded = (count: number): string => String(count).padStart(5, '0');
  const files = shards.flatMap((shard, index) => {
    const file = `model-${padded(index + 1)}-of-${padded(shards.length)}.safetensors`;
    writeShard(join(folder, file), shard, values, random);
    return shard.map(({ name }) => [name, file]);
  });
  const index = { metadata: {}, weight_map: Object.fromEntries(files) as object };
  writeFileSync(join(folder, 'model.safetensors.index.json'), JSON.stringify(index));
  writeFileSync(join(folder, 'config.json'), JSON.stringify(json));
}

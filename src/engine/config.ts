import { join } from 'node:path';
import { z } from 'zod';
import type { ModelShape } from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import { readJsonFile } from './json-file.ts';

const FAMILIES = ['llama', 'mistral', 'qwen2', 'qwen3'];

const size = z.int().positive();
const ropeSchema = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: z.number().positive().optional(),
  factor: z.number().positive().default(1),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: size.default(8192),
});

const configSchema = z.object({
  model_type: z.string(),
  vocab_size: size,
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: size.max(1000),
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  hidden_act: z.string().default('silu'),
  max_position_embeddings: size.default(2048),
  rms_norm_eps: z.number().positive().default(1e-6),
  tie_word_embeddings: z.boolean().default(false),
  sliding_window: size.nullish(),
  use_sliding_window: z.boolean().default(false),
  quantization_config: z.unknown().optional(),
  rope_theta: z.number().positive().default(10_000),
  // transformers 5 moved rope_theta and rope_scaling into rope_parameters.
  rope_scaling: ropeSchema.nullish(),
  rope_parameters: ropeSchema.nullish(),
});

export interface BackboneConfig extends ModelShape {
  /** Whether each head's query and key are normed. */
  headNorms: boolean;
  normEpsilon: number;
  /** A token attends to this many positions, itself included. */
  attentionSpan: number;
  /** Radians a position, for each pair of a head's entries. */
  ropeFrequencies: Float32Array;
}

type Rope = z.infer<typeof ropeSchema>;

const ROPE_SCALINGS: Partial<Record<string, (frequency: number, rope: Rope) => number>> = {
  default: (frequency) => frequency,
  linear: (frequency, rope) => frequency / rope.factor,
  // Waves that turn often within the original window are kept, slow ones are stretched, and those between are blended.
  llama3: (frequency, rope) => {
    const turns = (rope.original_max_position_embeddings * frequency) / (2 * Math.PI);
    const kept = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const blend = Math.min(1, Math.max(0, kept));
    return frequency * (blend + (1 - blend) / rope.factor);
  },
};

/** Reads a Hugging Face config.json, and refuses a model that the engine would compute wrongly. */
export function parseBackboneConfig(json: unknown, model: string): BackboneConfig {
  const refusal = (reason: string): InputError => new InputError(`The model ${model} is not supported: ${reason}.`);
  const family = z.object({ model_type: z.string() }).safeParse(json).data?.model_type;
  if (!FAMILIES.includes(family ?? '')) {
    throw refusal(
      `its type is ${family ?? 'not stated'}, and the lab runs Llama, SmolLM2, Mistral, Qwen2 and Qwen3 models`,
    );
  }
  const { data: config, error } = configSchema.safeParse(json);
  if (error) throw refusal(`its config.json has no valid ${error.issues[0].path.join('.')}`);
  if (config.quantization_config) throw refusal('its weights are quantised; choose the original model');
  if (config.hidden_act !== 'silu') throw refusal(`its activation is ${config.hidden_act}, not silu`);
  if (config.use_sliding_window) throw refusal('it mixes layers with and without a sliding window');

  const rope = config.rope_parameters ?? config.rope_scaling ?? ropeSchema.parse({});
  const ropeType = rope.rope_type ?? rope.type ?? 'default';
  const scale = Object.hasOwn(ROPE_SCALINGS, ropeType) ? ROPE_SCALINGS[ropeType] : undefined;
  if (!scale) throw refusal(`its rope scaling is ${ropeType}, and the lab has linear and llama3`);
  const headSize = config.head_dim ?? (family === 'qwen3' ? 128 : config.hidden_size / config.num_attention_heads);
  const keyValueHeads = config.num_key_value_heads ?? config.num_attention_heads;
  if (headSize % 2 !== 0 || config.num_attention_heads % keyValueHeads !== 0) {
    throw refusal('the head counts in its config.json do not divide its sizes');
  }
  const theta = rope.rope_theta ?? config.rope_theta;
  // Mistral's own default window applies when the key is absent; null turns it off.
  const mistralSpan = config.sliding_window === undefined ? 4096 : (config.sliding_window ?? Infinity);

  return {
    vocabulary: config.vocab_size,
    width: config.hidden_size,
    mlpWidth: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    keyValueHeads,
    headSize,
    headNorms: family === 'qwen3',
    normEpsilon: config.rms_norm_eps,
    tiedEmbeddings: config.tie_word_embeddings,
    window: config.max_position_embeddings,
    attentionSpan: family === 'mistral' ? mistralSpan : Infinity,
    ropeFrequencies: Float32Array.from({ length: headSize / 2 }, (_, pair) =>
      scale(theta ** ((-2 * pair) / headSize), rope),
    ),
  };
}

export function readBackboneConfig(folder: string, model = folder): BackboneConfig {
  return parseBackboneConfig(readJsonFile(join(folder, 'config.json'), z.unknown()), model);
}

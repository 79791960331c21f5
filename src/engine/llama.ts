// The Llama family: Llama, SmolLM2, Mistral, Qwen2 and Qwen3. Names are Hugging Face's, so loading needs no mapping.
import { InputError } from '../contract/errors.ts';
import { LORA_TARGETS, type LoraTarget } from '../contract/experiment.ts';
import type { BackboneConfig } from './config.ts';
import { add, gemm, linear, mul, reshape, rmsNorm, rotate, rows, silu, toFloat } from './graph/ops.ts';
import type { Feeds } from './graph/program.ts';
import { exactly, type RowWise } from './graph/sparse-gradient.ts';
import { input, type Tensor } from './graph/tensor.ts';
import type { ParameterSpec } from './parameters.ts';
import type { StoredTensors } from './safetensors.ts';

/** Mixes tokens within a layer: queries [tokens, heads · size], keys and values [tokens, keyValueHeads · size]. */
export type Attention = (queries: Tensor, keys: Tensor, values: Tensor, layer: number) => Tensor;

const EMBEDDING = 'model.embed_tokens.weight';
const FINAL_NORM = 'model.norm.weight';
const headName = (config: BackboneConfig): string => (config.tiedEmbeddings ? EMBEDDING : 'lm_head.weight');
const normNames = (layer: number): string[] =>
  ['input_layernorm', 'post_attention_layernorm'].map((norm) => `model.layers.${layer}.${norm}.weight`);
const headNormNames = (layer: number): string[] =>
  ['q_norm', 'k_norm'].map((norm) => `model.layers.${layer}.self_attn.${norm}.weight`);

export function modulePath(layer: number, target: LoraTarget): string {
  return `model.layers.${layer}.${/^[qkvo]_/.test(target) ? 'self_attn' : 'mlp'}.${target}`;
}

/** [outputs, inputs] */
export function projectionShape(config: BackboneConfig, target: LoraTarget): number[] {
  const { width, mlpWidth } = config;
  const [queryWidth, keyWidth] = [config.heads * config.headSize, config.keyValueHeads * config.headSize];
  return {
    q_proj: [queryWidth, width],
    k_proj: [keyWidth, width],
    v_proj: [keyWidth, width],
    o_proj: [width, queryWidth],
    gate_proj: [mlpWidth, width],
    up_proj: [mlpWidth, width],
    down_proj: [width, mlpWidth],
  }[target];
}

/** The tensors that a model must have. Biases are used where a model has them. */
export function weightSpecs(config: BackboneConfig): ParameterSpec[] {
  const norm = (name: string): ParameterSpec => ({ name, shape: [config.width] });
  const layers = Array.from({ length: config.layers }, (_, layer) => [
    ...normNames(layer).map(norm),
    ...(config.headNorms ? headNormNames(layer).map((name) => ({ name, shape: [config.headSize] })) : []),
    ...LORA_TARGETS.map((target) => ({
      name: `${modulePath(layer, target)}.weight`,
      shape: projectionShape(config, target),
    })),
  ]);
  const tables = [...new Set([EMBEDDING, headName(config)])];
  return [
    ...tables.map((name) => ({ name, shape: [config.vocabulary, config.width] })),
    ...layers.flat(),
    norm(FINAL_NORM),
  ];
}

export class Llama {
  private readonly widened = new Map<string, Tensor>();

  /** `lora` holds an input for each adapter matrix, whose product is scaled by `loraScale`. */
  constructor(
    readonly config: BackboneConfig,
    private readonly weights: StoredTensors,
    private readonly lora: ReadonlyMap<string, Tensor>,
    private readonly loraScale: number,
  ) {
    for (const { name, shape } of weightSpecs(config)) {
      if (weights.get(name)?.shape.join() === shape.join()) continue;
      throw new InputError(`The model's weights have no ${name} of shape [${shape.join(', ')}], as config.json needs.`);
    }
  }

  /** The last hidden states, normed: [tokens, width], or only the rows that `wanted` lists. Fed by `feeds`. */
  features(attention: Attention, wanted?: Tensor, rowWise: RowWise = exactly): Tensor {
    const { heads, keyValueHeads, headSize, layers } = this.config;
    const [cos, sin] = ['cos', 'sin'].map((name) => input(name, [1, 'tokens', headSize / 2]));
    const rope = (x: Tensor, count: number, norm: string): Tensor => {
      const normed = this.config.headNorms
        ? reshape(this.norm(reshape(x, [x.shape[0], count, headSize]), norm), x.shape)
        : x;
      return reshape(rotate(reshape(normed, [1, ...x.shape]), cos, sin, count), x.shape);
    };

    let hidden = toFloat(rows(this.stored(EMBEDDING), input('tokens', ['tokens'], 'int32')));
    for (let layer = 0; layer < layers; layer++) {
      const project = (x: Tensor, target: LoraTarget): Tensor => this.project(x, modulePath(layer, target));
      const [attentionNorm, mlpNorm] = normNames(layer);
      const [queryNorm, keyNorm] = headNormNames(layer);
      const x = this.norm(hidden, attentionNorm);
      const queries = rope(
        rowWise(x, (row) => project(row, 'q_proj')),
        heads,
        queryNorm,
      );
      const mixed = attention(queries, rope(project(x, 'k_proj'), keyValueHeads, keyNorm), project(x, 'v_proj'), layer);
      // After the last attention, no token reads another.
      const kept = (all: Tensor): Tensor => (wanted && layer === layers - 1 ? rows(all, wanted) : all);
      hidden = add(
        kept(hidden),
        rowWise(kept(mixed), (row) => project(row, 'o_proj')),
      );
      const mlp = (row: Tensor): Tensor => {
        const y = this.norm(row, mlpNorm);
        return project(mul(silu(project(y, 'gate_proj')), project(y, 'up_proj')), 'down_proj');
      };
      hidden = add(hidden, rowWise(hidden, mlp));
    }
    return this.norm(hidden, FINAL_NORM);
  }

  logits(features: Tensor): Tensor {
    return linear(features, this.weight(headName(this.config)));
  }

  feeds(tokens: readonly number[], positions: readonly number[]): Feeds {
    const frequencies = this.config.ropeFrequencies;
    const angles = new Float32Array(positions.length * frequencies.length).map(
      (_, index) => positions[Math.floor(index / frequencies.length)] * frequencies[index % frequencies.length],
    );
    return { tokens: Int32Array.from(tokens), cos: angles.map(Math.cos), sin: angles.map(Math.sin) };
  }

  private project(x: Tensor, path: string): Tensor {
    const bias = this.weights.has(`${path}.bias`) ? this.weight(`${path}.bias`) : undefined;
    const frozen = linear(x, this.weight(`${path}.weight`), bias);
    const [a, b] = ['A', 'B'].map((matrix) => this.lora.get(`${path}.lora_${matrix}.weight`));
    return a && b ? gemm(linear(x, a), b, { transB: true, alpha: this.loraScale, plus: frozen }) : frozen;
  }

  private norm(x: Tensor, name: string): Tensor {
    return rmsNorm(x, this.weight(name), this.config.normEpsilon);
  }

  private stored(name: string): Tensor {
    const tensor = this.weights.get(name);
    if (!tensor) throw new Error(`No weight is named ${name}`);
    return tensor;
  }

  /** One node for each weight, so that a graph holds one fp32 copy however often it is used. */
  private weight(name: string): Tensor {
    const tensor = this.widened.get(name) ?? toFloat(this.stored(name));
    this.widened.set(name, tensor);
    return tensor;
  }
}

// The Llama family: Llama, SmolLM2, Mistral, Qwen2 and Qwen3. Names are Hugging Face's, so loading needs no mapping.
import { projectionShapes, vocabularySlices } from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import { LORA_TARGETS, type LoraTarget } from '../contract/experiment.ts';
import type { BackboneConfig } from './config.ts';
import { add, concat, gemm, linear, mul, reshape, rmsNorm, rotate, rows, silu, toFloat } from './graph/ops.ts';
import type { Feeds } from './graph/program.ts';
import { plainly, type Wrapper } from './graph/recompute.ts';
import { input, type Tensor } from './graph/tensor.ts';
import type { ParameterSpec } from './parameters.ts';
import type { FrozenWeights } from './weights.ts';

/** Mixes tokens within a layer: queries [tokens, heads · size], keys and values [tokens, keyValueHeads · size]. */
export type Attention = (queries: Tensor, keys: Tensor, values: Tensor, layer: number) => Tensor;

/** ids [tokens], and the cos and sin of their positions' angles [1, tokens, headSize / 2]. */
export type Tokens = Record<'ids' | 'cos' | 'sin', Tensor>;

/** Fed by `Llama.feeds`. */
export function tokenInputs({ headSize }: BackboneConfig): Tokens {
  const [cos, sin] = ['cos', 'sin'].map((name) => input(name, [1, 'tokens', headSize / 2]));
  return { ids: input('tokens', ['tokens'], 'int32'), cos, sin };
}

interface Training {
  /** The rows whose features are needed. */
  wanted?: Tensor;
  /** Wraps each layer. */
  stored?: Wrapper;
  /** Wraps the large blocks in which no row reads another. */
  rowWise?: Wrapper;
}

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

/** The tensors that a model must have. Biases are used where a model has them. */
export function weightSpecs(config: BackboneConfig): ParameterSpec[] {
  const norm = (name: string): ParameterSpec => ({ name, shape: [config.width] });
  const layers = Array.from({ length: config.layers }, (_, layer) => [
    ...normNames(layer).map(norm),
    ...(config.headNorms ? headNormNames(layer).map((name) => ({ name, shape: [config.headSize] })) : []),
    ...LORA_TARGETS.map((target) => ({
      name: `${modulePath(layer, target)}.weight`,
      shape: projectionShapes(config)[target],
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
  readonly slices: (readonly [number, number])[];

  /** `lora` holds an input for each adapter matrix, whose product is scaled by `loraScale`. */
  constructor(
    readonly config: BackboneConfig,
    private readonly weights: FrozenWeights,
    private readonly lora: ReadonlyMap<string, Tensor>,
    private readonly loraScale: number,
  ) {
    this.slices = vocabularySlices(config);
    for (const { name, shape } of weightSpecs(config)) {
      if (weights.shapeOf(name)?.join() === shape.join()) continue;
      throw new InputError(`The model's weights have no ${name} of shape [${shape.join(', ')}], as config.json needs.`);
    }
  }

  /** The last hidden states, normed: [tokens, width]. */
  features({ ids, cos, sin }: Tokens, attention: Attention, training: Training = {}): Tensor {
    const { heads, keyValueHeads, headSize, layers } = this.config;
    const { wanted, stored = plainly, rowWise = plainly } = training;
    const rope = (x: Tensor, count: number, norm: string): Tensor => {
      const normed = this.config.headNorms
        ? reshape(this.norm(reshape(x, [x.shape[0], count, headSize]), norm), x.shape)
        : x;
      return reshape(rotate(reshape(normed, [1, ...x.shape]), cos, sin, count), x.shape);
    };

    const block = (hidden: Tensor, layer: number): Tensor => {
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
      const attended = add(
        kept(hidden),
        rowWise(kept(mixed), (row) => project(row, 'o_proj')),
      );
      const mlp = (row: Tensor): Tensor => {
        const y = this.norm(row, mlpNorm);
        return project(mul(silu(project(y, 'gate_proj')), project(y, 'up_proj')), 'down_proj');
      };
      return add(attended, rowWise(attended, mlp));
    };

    let hidden = toFloat(rows(this.weights.stored(EMBEDDING), ids));
    for (let layer = 0; layer < layers; layer++) hidden = stored(hidden, (x) => block(x, layer));
    return this.norm(hidden, FINAL_NORM);
  }

  /** Of the tokens in `range`, which is one of `slices`. */
  logits(features: Tensor, range: readonly [number, number]): Tensor {
    return this.weights.linear(features, headName(this.config), { range });
  }

  allLogits(features: Tensor): Tensor {
    const parts = this.slices.map((range) => this.logits(features, range));
    return parts.length === 1 ? parts[0] : concat(parts, this.config.vocabulary);
  }

  feeds(tokens: readonly number[], positions: readonly number[]): Feeds {
    const frequencies = this.config.ropeFrequencies;
    const angles = new Float32Array(positions.length * frequencies.length).map(
      (_, index) => positions[Math.floor(index / frequencies.length)] * frequencies[index % frequencies.length],
    );
    return { tokens: Int32Array.from(tokens), cos: angles.map(Math.cos), sin: angles.map(Math.sin) };
  }

  private project(x: Tensor, path: string): Tensor {
    const bias = this.weights.shapeOf(`${path}.bias`) && this.weights.vector(`${path}.bias`);
    const frozen = this.weights.linear(x, `${path}.weight`, { bias });
    const [a, b] = ['A', 'B'].map((matrix) => this.lora.get(`${path}.lora_${matrix}.weight`));
    return a && b ? gemm(linear(x, a), b, { transB: true, alpha: this.loraScale, plus: frozen }) : frozen;
  }

  private norm(x: Tensor, name: string): Tensor {
    return rmsNorm(x, this.weights.vector(name), this.config.normEpsilon);
  }
}

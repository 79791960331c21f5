// Where a model runs, and in how much memory.
import type { LoraTarget } from './experiment.ts';

export const PROVIDERS = ['cpu', 'cuda', 'webgpu'] as const;
export type Provider = (typeof PROVIDERS)[number];
export const PROVIDER_NAMES: Record<Provider, string> = { cpu: 'cpu', cuda: 'CUDA', webgpu: 'WebGPU' };

/** Of the frozen matrices. Adapters, activations, losses and the optimiser are always in float32. */
export const PRECISIONS = ['float32', 'float16', 'int8'] as const;
export type Precision = (typeof PRECISIONS)[number];

export interface Device {
  provider: Provider;
  /** Names the hardware, which takes one run at a time unless it is the CPU. */
  id: string;
  name: string;
  /** Null where it uses the machine's. */
  memoryBytes: number | null;
  /** Whether it multiplies in float16. */
  half: boolean;
}

export const CPU: Device = { provider: 'cpu', id: 'cpu', name: 'cpu', memoryBytes: null, half: false };

export function describeDevice({ provider, name }: Device): string {
  return name === PROVIDER_NAMES[provider] ? name : `${name} (${PROVIDER_NAMES[provider]})`;
}

/** The CPU widens float16 for each product, which WebGPU without float16 cannot do. */
export function supports({ provider, half }: Device, precision: Precision): boolean {
  return precision !== 'float16' || half || provider === 'cpu';
}

/** The sizes change speed and memory, and no result beyond its rounding. */
export interface Plan {
  device: Device;
  precision: Precision;
  /** Tokens that go through the model together, unless one sequence is longer. */
  passTokens: number;
  /** In a longer pass, training keeps only each layer's input, and computes the rest again. */
  keptTokens: number;
  /** For the decoder's keys and values. */
  cacheBytes: number;
}

/** Attention in a pass is quadratic, so on a CPU several short passes beat one long one. */
export const CPU_PLAN: Plan = {
  device: CPU,
  precision: 'float32',
  passTokens: 384,
  keptTokens: Infinity,
  cacheBytes: 1.5 * 2 ** 30,
};

export const CONCURRENT_EPISODES = 32;

export interface ModelShape {
  vocabulary: number;
  width: number;
  mlpWidth: number;
  layers: number;
  heads: number;
  keyValueHeads: number;
  headSize: number;
  tiedEmbeddings: boolean;
  /** The longest context that the model was made for. */
  window: number;
}

/** No matrix of the paper's models is larger, and the vocabulary's is cut to this size. A WebGPU buffer holds four times it. */
const SLICE_WEIGHTS = 2 ** 26;

/** The first token of each slice of the vocabulary, and the one after its last. */
export function vocabularySlices({ vocabulary, width }: ModelShape, weights = SLICE_WEIGHTS): [number, number][] {
  const count = Math.ceil((vocabulary * width) / weights);
  const edge = (index: number): number => Math.ceil((index * vocabulary) / count);
  return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1)]);
}

/** The numbers that the decoder caches for a token: each layer's keys and values, and the last hidden state. */
export function entrySizeOf({ layers, keyValueHeads, headSize, width }: ModelShape): number {
  return 2 * layers * keyValueHeads * headSize + width;
}

/** Each linear layer's [outputs, inputs]. */
export function projectionShapes({
  width,
  mlpWidth,
  heads,
  keyValueHeads,
  headSize,
}: ModelShape): Record<LoraTarget, number[]> {
  const [queryWidth, keyWidth] = [heads * headSize, keyValueHeads * headSize];
  return {
    q_proj: [queryWidth, width],
    k_proj: [keyWidth, width],
    v_proj: [keyWidth, width],
    o_proj: [width, queryWidth],
    gate_proj: [mlpWidth, width],
    up_proj: [mlpWidth, width],
    down_proj: [width, mlpWidth],
  };
}

/** The weights that a token is multiplied by: all but an embedding of its own. */
export function multipliedWeights(shape: ModelShape): number {
  const layer = Object.values(projectionShapes(shape)).reduce((sum, [outputs, inputs]) => sum + outputs * inputs, 0);
  return shape.layers * layer + shape.vocabulary * shape.width;
}

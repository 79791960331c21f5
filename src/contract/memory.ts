// What the engine needs of memory under a plan. docs/devices.md says how close this comes.
import {
  entrySizeOf,
  multipliedWeights,
  projectionShapes,
  vocabularySlices,
  type ModelShape,
  type Plan,
} from './compute.ts';
import type { Experiment } from './experiment.ts';

/** In bytes. A device with no memory of its own takes both from the machine. */
export interface Memory {
  host: number;
  device: number;
}

/** The most that is asked of the engine at once. */
export interface Load {
  /** In a training pass, and under its loss. 0 where nothing is trained. */
  tokens: number;
  scored: number;
  cachedTokens: number;
}

const RUNTIME_BYTES = 0.35e9;
/** A GPU's driver, kernels and libraries. */
const CONTEXT_BYTES = 1e9;
/** An adapter, its gradient as the runtime and the trainer hold it, Adam's moments, and a checkpoint's copies. */
const ADAPTER_COPIES = 8;
const WEIGHT_BYTES = { float32: 4, float16: 2, int8: 1 };

/** Of one token in the decoder's cache. */
export const entryBytes = (shape: ModelShape): number => 4 * entrySizeOf(shape);

function weightBytes(shape: ModelShape, { device, precision }: Plan, trains: boolean): number {
  const one = multipliedWeights(shape) * WEIGHT_BYTES[precision];
  // Training and decoding each have a copy on CUDA. The CPU packs float32 for decoding, and for each way of training.
  if (device.provider === 'cuda') return one * (trains ? 2 : 1) + 2 * shape.vocabulary * shape.width;
  return device.provider === 'cpu' && precision === 'float32' ? one * (trains ? 3.5 : 2) : one;
}

/** Of a training pass: what the layers keep for the way back, and what one layer or the head needs for a moment. */
function activationBytes(shape: ModelShape, { tokens, scored }: Load, recomputes: boolean): number {
  const { layers, width, mlpWidth, heads, vocabulary } = shape;
  const layer = tokens * (4 * mlpWidth + 5 * width);
  const attention = 2 * heads * tokens ** 2;
  const slice = vocabulary / vocabularySlices(shape).length;
  const kept = recomputes ? layers * tokens * width + layer : layers * layer + 2 * scored * vocabulary;
  return 4 * (kept + layer + attention + 4 * scored * slice);
}

export function memoryOf(shape: ModelShape, lora: Experiment['lora'], plan: Plan, load: Load): Memory {
  const { provider, half, memoryBytes } = plan.device;
  const trains = load.tokens > 0;
  const shapes = projectionShapes(shape);
  const adapter =
    4 * shape.layers * lora.rank * lora.targets.reduce((sum, name) => sum + shapes[name][0] + shapes[name][1], 0);
  const cache = Math.min(plan.cacheBytes, load.cachedTokens * entryBytes(shape));
  // A matrix is widened for each product, in each of the three sessions.
  const widens = plan.precision === 'int8' || (plan.precision === 'float16' && !half);
  const largest = shape.width * Math.max(shape.mlpWidth, shape.vocabulary / vocabularySlices(shape).length);
  const model =
    weightBytes(shape, plan, trains) +
    (widens ? 4 * (half ? 2 : 4) * largest : 0) +
    activationBytes(shape, load, load.tokens > plan.keptTokens);

  const own = RUNTIME_BYTES + (trains ? ADAPTER_COPIES : 1) * adapter + 1.25 * cache;
  if (provider === 'cpu') return { host: own + model, device: 0 };
  // CUDA's weights pass through the machine's memory. WebGPU has its cache twice while it grows.
  const host = own + CONTEXT_BYTES + (provider === 'cuda' ? weightBytes(shape, plan, false) : 0);
  const device = model + CONTEXT_BYTES + 3 * adapter + (provider === 'cuda' ? 1 : 2.5) * cache;
  return memoryBytes === null ? { host: host + device, device: 0 } : { host, device };
}

// What a run needs of memory, and the plan that fits it into a device. docs/devices.md says how close this comes.
import {
  CPU_PLAN,
  describeDevice,
  multipliedWeights,
  PRECISIONS,
  projectionShapes,
  supports,
  vocabularySlices,
  type Device,
  type ModelShape,
  type Plan,
} from './compute.ts';
import { InputError } from './errors.ts';
import type { BenchmarkName, Experiment } from './experiment.ts';
import { isPrompted } from './methods.ts';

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

export type Workload = Pick<Experiment, 'lora' | 'agent' | 'method' | 'precision'>;

const RUNTIME_BYTES = 0.35e9;
/** A GPU's driver, kernels and libraries. */
const CONTEXT_BYTES = 1e9;
/** An adapter, its gradient as the runtime and the trainer hold it, Adam's moments, and a checkpoint's copies. */
const ADAPTER_COPIES = 8;
const GPU_PASS_TOKENS = 2048;
const GPU_CACHED_TOKENS = 65_536;
const WEIGHT_BYTES = { float32: 4, float16: 2, int8: 1 };

const entryBytes = ({ layers, keyValueHeads, headSize, width }: ModelShape): number =>
  4 * (2 * layers * keyValueHeads * headSize + width);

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

/** The longest training sequence that a benchmark is likely to give, and the share of it that is under a loss. */
const LIKELY_TOKENS: Partial<Record<BenchmarkName, number>> = { textcraft: 900 };
const SCORED_SHARE = 0.3;

const EPISODES_AT_ONCE = 32;

function loadOf({ method, agent }: Workload, tokens: number): Load {
  const trained = isPrompted(method) ? 0 : tokens;
  return { tokens: trained, scored: SCORED_SHARE * trained, cachedTokens: EPISODES_AT_ONCE * agent.contextTokens };
}

/** The fastest plan within the device and `hostBytes` of the machine, or else the smallest. */
function bestPlan(workload: Workload, shape: ModelShape, device: Device, hostBytes: number): Plan & { fits: boolean } {
  const context = Math.min(workload.agent.contextTokens, shape.window);
  const fits = (plan: Plan, tokens: number): boolean => {
    const memory = memoryOf(shape, workload.lora, plan, loadOf(workload, tokens));
    return memory.host <= hostBytes && memory.device <= (device.memoryBytes ?? 0);
  };
  const onCpu = device.provider === 'cpu';
  const plan: Plan = {
    device,
    precision: workload.precision,
    passTokens: CPU_PLAN.passTokens,
    keptTokens: 0,
    cacheBytes: onCpu ? CPU_PLAN.cacheBytes : GPU_CACHED_TOKENS * entryBytes(shape),
  };
  // A pass runs long by up to its size, so as not to compute a prefix twice.
  const longest = (): number => context + plan.passTokens;
  const leastCache = Math.min(plan.cacheBytes, 2 * context * entryBytes(shape));
  const wanted = { ...plan, keptTokens: Infinity };
  // On a GPU the cache first gives way to a pass that needs no recomputing.
  const isTooLarge = (cacheBytes: number): boolean =>
    !fits({ ...plan, cacheBytes }, longest()) || (!onCpu && !fits({ ...wanted, cacheBytes }, plan.passTokens));
  while (plan.cacheBytes > leastCache && isTooLarge(plan.cacheBytes)) {
    plan.cacheBytes = Math.max(leastCache, plan.cacheBytes / 2);
  }

  const STEP = 64;
  const limit = context + GPU_PASS_TOKENS;
  while (plan.keptTokens < limit && fits({ ...plan, keptTokens: Infinity }, plan.keptTokens + STEP))
    plan.keptTokens += STEP;
  while (!onCpu && plan.passTokens < GPU_PASS_TOKENS) {
    const losesKept = plan.passTokens <= plan.keptTokens && plan.passTokens + STEP > plan.keptTokens;
    if (losesKept || !fits(plan, longest() + STEP)) break;
    plan.passTokens += STEP;
  }
  return { ...plan, fits: fits(plan, longest()) };
}

/** At the run's likely peak: as it trains and validates, or as it evaluates, with a full cache and no trainer. */
export function expectedMemory(experiment: Experiment, shape: ModelShape, plan: Plan): Memory {
  const { agent, benchmark, lora, evaluation } = experiment;
  const context = Math.min(agent.contextTokens, shape.window, LIKELY_TOKENS[benchmark.name] ?? Infinity);
  const cachedTokens = Math.min(EPISODES_AT_ONCE, evaluation.validationTasks) * context;
  const [training, evaluating] = [
    { ...loadOf(experiment, Math.max(context, plan.passTokens)), cachedTokens },
    loadOf(experiment, 0),
  ].map((load) => memoryOf(shape, lora, plan, load));
  return { host: Math.max(training.host, evaluating.host), device: Math.max(training.device, evaluating.device) };
}

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** Refuses a workload that cannot fit, with the changes of which any one would make it. */
export function planFor(workload: Workload, shape: ModelShape, device: Device, hostBytes: number): Plan {
  if (!supports(device, workload.precision)) {
    throw new InputError(`${describeDevice(device)} has no float16. Choose the precision float32 or int8.`);
  }
  const { fits, ...plan } = bestPlan(workload, shape, device, hostBytes);
  if (fits) return plan;

  const works = (changes: Partial<Workload>, on = device): boolean =>
    bestPlan({ ...workload, ...changes }, shape, on, hostBytes).fits;
  const smaller = PRECISIONS.slice(PRECISIONS.indexOf(workload.precision) + 1);
  const precision = smaller.find((other) => supports(device, other) && works({ precision: other }));
  const context = [1536, 1024, 512].find(
    (contextTokens) =>
      contextTokens < workload.agent.contextTokens && works({ agent: { ...workload.agent, contextTokens } }),
  );
  const remedies = [
    precision && `precision=${precision}`,
    context && `agent.contextTokens=${context}`,
    device.provider !== 'cpu' && works({}, CPU_PLAN.device) && 'device=cpu, slowly',
  ].filter(Boolean);

  const tokens = Math.min(workload.agent.contextTokens, shape.window) + plan.passTokens;
  const need = memoryOf(shape, workload.lora, plan, loadOf(workload, tokens));
  const lack =
    need.host > hostBytes
      ? `${gigabytes(need.host)} of memory, and runs may use ${gigabytes(hostBytes)} here`
      : `${gigabytes(need.device)} on ${describeDevice(device)}, which has ${gigabytes(device.memoryBytes ?? 0)} for it`;
  const advice = remedies.length > 0 ? `It would fit with ${remedies.join(', or ')}` : 'Choose a smaller model';
  throw new InputError(`In ${workload.precision} this experiment needs ${lack}. ${advice}.`);
}

// Fits an experiment into a device's memory.
import {
  CONCURRENT_EPISODES,
  CPU_PLAN,
  describeDevice,
  PRECISIONS,
  supports,
  type Device,
  type ModelShape,
  type Plan,
} from './compute.ts';
import { InputError } from './errors.ts';
import type { BenchmarkName, Experiment } from './experiment.ts';
import { entryBytes, memoryOf, type Load, type Memory } from './memory.ts';
import { isPrompted } from './methods.ts';

type Workload = Pick<Experiment, 'lora' | 'agent' | 'method' | 'precision'>;

const GPU_PASS_TOKENS = 2048;
const GPU_CACHED_TOKENS = 65_536;
/** In tokens, of the search for the longest pass. */
const STEP = 64;
/** The longest training sequence that a benchmark is likely to give, and the share of it that is under a loss. */
const LIKELY_TOKENS: Partial<Record<BenchmarkName, number>> = { textcraft: 900 };
const SCORED_SHARE = 0.3;

function loadOf({ method, agent }: Workload, tokens: number): Load {
  const trained = isPrompted(method) ? 0 : tokens;
  return { tokens: trained, scored: SCORED_SHARE * trained, cachedTokens: CONCURRENT_EPISODES * agent.contextTokens };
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
  const { agent, benchmark, lora, evaluation, online } = experiment;
  const context = Math.min(agent.contextTokens, shape.window, LIKELY_TOKENS[benchmark.name] ?? Infinity);
  const episodes = Math.max(evaluation.validationTasks, online.episodesPerRound);
  const cachedTokens = Math.min(CONCURRENT_EPISODES, episodes) * context;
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

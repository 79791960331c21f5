// Finds the GPUs that work.
import { fork } from 'node:child_process';
import {
  CPU,
  multipliedWeights,
  PROVIDER_NAMES,
  type Device,
  type ModelShape,
  type Plan,
} from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import { CAN_HAVE_CUDA, hasCudaProvider, missingCudaLibraries, nvidiaGpus, type NvidiaGpu } from '../io/cuda.ts';
import { usable } from '../io/machine.ts';
import { entryPath } from '../io/package.ts';
import type { Survey } from '../runs/runner-api.ts';

/** Best first. */
const GPU_PROVIDERS = ['cuda', 'webgpu'] as const;
type GpuProvider = (typeof GPU_PROVIDERS)[number];

const PROBE_MILLISECONDS = 300_000;
/** A smaller model spends its time starting kernels, and is faster on the CPU. */
const LEAST_GPU_WEIGHTS = 10e6;

export type Verdict = { half: boolean } | { fault: string };

/** Call it before the process's first session: CUDA reads these once. */
export function takeDevice({ device, precision }: Pick<Plan, 'device' | 'precision'>): void {
  if (device.provider !== 'cuda') return;
  process.env.CUDA_VISIBLE_DEVICES = device.id;
  // Or else float32 products are rounded to ten bits.
  if (precision === 'float32') process.env.NVIDIA_TF32_OVERRIDE ??= '0';
}

function probe(device: Device, onlyIfFast: boolean): Promise<Verdict> {
  const args = [JSON.stringify(device), String(onlyIfFast)];
  const child = fork(entryPath('probe'), args, { execArgv: [], stdio: 'ignore', timeout: PROBE_MILLISECONDS });
  return new Promise((resolve, reject) => {
    child.on('message', resolve).on('error', reject);
    child.on('close', (code, signal) =>
      resolve({ fault: child.killed ? 'its check did not end' : `its check crashed (${signal ?? `exit ${code}`})` }),
    );
  });
}

function explained(fault: string): string {
  return /adapter/i.test(fault) ? 'no graphics driver offers Vulkan, Metal or Direct3D 12' : fault.split('\n')[0];
}

async function cudaLack(gpus: readonly NvidiaGpu[]): Promise<string | undefined> {
  if (!CAN_HAVE_CUDA) return 'it needs Linux on x64';
  if (gpus.length === 0) return 'nvidia-smi shows no GPU that this process may use';
  if (!hasCudaProvider()) return 'its provider is not installed. Run `multi2 doctor --install-cuda`';
  const missing = await missingCudaLibraries();
  if (missing.length === 0) return undefined;
  return `it lacks ${missing.join(', ')}. Install that version of CUDA, or add its folder to LD_LIBRARY_PATH`;
}

function deviceOf(provider: GpuProvider, gpu?: NvidiaGpu): Device {
  const memoryBytes = gpu?.memoryBytes ? usable(gpu.memoryBytes) : null;
  return { provider, id: gpu?.uuid ?? provider, name: gpu?.name ?? PROVIDER_NAMES[provider], memoryBytes, half: false };
}

/** With `onlyIfFast`, a device that is no gain over the CPU counts as lacking. */
export async function survey(provider: GpuProvider, onlyIfFast: boolean): Promise<Survey> {
  const gpus = await nvidiaGpus();
  const lack = provider === 'cuda' && (await cudaLack(gpus));
  if (lack) return { devices: [], faults: [lack], installable: CAN_HAVE_CUDA && gpus.length > 0 && !hasCudaProvider() };
  // WebGPU offers one adapter, the strongest, and does not say which. Where there is an NVIDIA GPU it is taken for the first.
  const candidates = provider === 'cuda' ? gpus.map((gpu) => deviceOf(provider, gpu)) : [deviceOf(provider, gpus[0])];
  const verdicts = await Promise.all(candidates.map((device) => probe(device, onlyIfFast)));
  return {
    devices: verdicts.flatMap((verdict, index) => ('half' in verdict ? { ...candidates[index], ...verdict } : [])),
    faults: [...new Set(verdicts.flatMap((verdict) => ('fault' in verdict ? explained(verdict.fault) : [])))],
  };
}

const surveys = new Map<string, Promise<Survey>>();

/** The devices of which a run may take any one. One that was asked for by name is never replaced by another. */
export async function devicesFor(wanted: Experiment['device'], shape: ModelShape): Promise<Device[]> {
  const isAuto = wanted === 'auto';
  if (wanted === 'cpu' || (isAuto && multipliedWeights(shape) < LEAST_GPU_WEIGHTS)) return [CPU];
  for (const provider of isAuto ? GPU_PROVIDERS : [wanted]) {
    const key = `${provider} ${isAuto}`;
    if (!surveys.has(key)) surveys.set(key, survey(provider, isAuto));
    const { devices, faults } = await surveys.get(key)!;
    if (devices.length > 0) return devices;
    if (!isAuto) throw new InputError(`${PROVIDER_NAMES[provider]} cannot be used here: ${faults.join('; ')}.`);
  }
  return [CPU];
}

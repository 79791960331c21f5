// NVIDIA's GPUs, and onnxruntime's provider for them.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { InputError, messageOf } from '../contract/errors.ts';

export const CAN_HAVE_CUDA = process.platform === 'linux' && process.arch === 'x64';

export interface NvidiaGpu {
  uuid: string;
  name: string;
  /** Null where it shares the machine's. */
  memoryBytes: number | null;
}

/** Empty for a command that is missing or fails. */
async function outputOf(command: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { timeout: 30_000 }).catch(() => ({ stdout: '' }))).stdout;
}

/** Those that CUDA_VISIBLE_DEVICES allows, in its order. None without a working driver. */
export async function nvidiaGpus(): Promise<NvidiaGpu[]> {
  const query = ['--query-gpu=index,uuid,memory.total,name', '--format=csv,noheader,nounits'];
  const stdout = await outputOf('nvidia-smi', query);
  const gpus = [...stdout.matchAll(/^(\d+), (GPU-[\w-]+), ([^,]+), (.+)$/gm)].map(
    ([, index, uuid, mebibytes, name]) => ({
      index,
      gpu: { uuid, name: name.trim(), memoryBytes: Number(mebibytes) * 2 ** 20 || null },
    }),
  );
  const allowed = process.env.CUDA_VISIBLE_DEVICES?.split(',').map((entry) => entry.trim());
  const named = allowed?.flatMap((entry) =>
    gpus.filter(({ index, gpu }) => entry === index || (entry.startsWith('GPU-') && gpu.uuid.startsWith(entry))),
  );
  return (named ?? gpus).map(({ gpu }) => gpu);
}

const runtimeFolder = (): string => dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));

const providerPath = (): string => join(runtimeFolder(), 'bin/napi-v6/linux/x64/libonnxruntime_providers_cuda.so');

export const hasCudaProvider = (): boolean => existsSync(providerPath());

/** The libraries that the provider needs and the loader does not find, which the runtime's own error leaves unnamed. */
export async function missingCudaLibraries(): Promise<string[]> {
  return [...(await outputOf('ldd', [providerPath()])).matchAll(/(\S+) => not found/g)].map(([, name]) => name);
}

/** Runs onnxruntime's own installer with `node`. It fetches about 280 MB from NuGet into the runtime's folder. */
export async function installCudaProvider(node: string, signal?: AbortSignal): Promise<void> {
  if (!CAN_HAVE_CUDA) throw new InputError("onnxruntime's CUDA provider is for Linux on x64. Use WebGPU here.");
  // With no namespace, the installer takes a proxy from HTTPS_PROXY.
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'true', GLOBAL_AGENT_ENVIRONMENT_VARIABLE_NAMESPACE: '' };
  try {
    await promisify(execFile)(node, [join(runtimeFolder(), 'script/install.js')], { env, signal });
    if (!hasCudaProvider()) throw new Error('its installer ended, and left no provider');
  } catch (error) {
    signal?.throwIfAborted();
    const cause = /^\w*Error.*/m.exec((error as { stderr?: string }).stderr ?? '')?.[0] ?? messageOf(error);
    throw new InputError(`The CUDA provider could not be installed in ${runtimeFolder()}: ${cause}`);
  }
}

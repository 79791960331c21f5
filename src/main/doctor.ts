import { accessSync, constants, mkdirSync, readFileSync, statfsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { checkBenchmarks } from '../benchmarks/index.ts';
import type { Checks } from '../contract/api/machine.ts';
import type { Check } from '../contract/benchmark.ts';
import { PROVIDER_NAMES } from '../contract/compute.ts';
import { messageOf } from '../contract/errors.ts';
import { machineMemory } from '../io/machine.ts';
import { askRunner } from './runners.ts';
import { formatGigabytes } from '../reports/format.ts';
import type { Survey } from '../runs/runner-api.ts';
import type { Workspace } from '../runs/workspace.ts';

const QUICKSTART_BYTES = 6e9;

type Finding = Omit<Check, 'name'>;

function node(): Finding {
  const ok = parseInt(process.versions.node) >= 26;
  return { ok, detail: process.versions.node + (ok ? '' : '. Install Node 26 or newer.') };
}

function processor(): Finding {
  const detail = `${availableParallelism()} × ${cpus().at(0)?.model.trim() ?? process.arch}`;
  // Only Linux lists the vector instructions.
  if (process.platform !== 'linux' || process.arch !== 'x64') return { ok: true, detail };
  const flags = readFileSync('/proc/cpuinfo', 'utf8');
  const vectors = /\bavx512f\b/.test(flags) ? 'AVX-512' : /\bavx2\b/.test(flags) ? 'AVX2' : undefined;
  return { ok: true, detail: `${detail}, with ${vectors ?? 'no AVX2, so training is slow'}` };
}

function memory(): Finding {
  const bytes = machineMemory();
  const ok = bytes >= QUICKSTART_BYTES;
  return {
    ok,
    detail: formatGigabytes(bytes) + (ok ? '' : `. Allow ${formatGigabytes(QUICKSTART_BYTES)} for the quickstart.`),
  };
}

function workspace(home: string): Finding {
  mkdirSync(home, { recursive: true });
  accessSync(home, constants.W_OK);
  const { bavail, bsize } = statfsSync(home);
  return { ok: true, detail: `${home}, ${formatGigabytes(bavail * bsize)} free` };
}

async function runtime(): Promise<Finding> {
  return { ok: true, detail: `onnxruntime ${await askRunner((runner) => runner.checkRuntime())} loads` };
}

async function check(name: string, look: () => Finding | Promise<Finding>, remedy = ''): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, ok: false, detail: `${messageOf(error)}. ${remedy}` };
  }
}

function gpuCheck(name: string, { devices, faults }: Survey): Check {
  const found = devices.map(({ name, memoryBytes, half }) =>
    [name, memoryBytes && `${formatGigabytes(memoryBytes)} for runs`, half ? 'with float16' : 'no float16']
      .filter(Boolean)
      .join(', '),
  );
  const lacks = faults.map((fault) => `Not used: ${fault}.`);
  return { name, ok: devices.length > 0, detail: [...found, ...lacks].join('; ') };
}

export async function examine({ home, benchmarks: dataFolder }: Workspace): Promise<Checks> {
  const [essentials, benchmarks] = await Promise.all([
    Promise.all([
      check('Node', node),
      check('Processor', processor),
      check('Memory', memory),
      check('Workspace', () => workspace(home), 'Set MULTI2_HOME to a folder that you can write to.'),
      check('Runtime', runtime, 'Install the lab again.'),
    ]),
    checkBenchmarks({ dataFolder }),
  ]);
  // One after the other, and after the rest, as WebGPU is timed against the CPU.
  const surveyOf = (provider: 'cuda' | 'webgpu'): Promise<Survey> =>
    askRunner((runner) => runner.surveyGpus(provider)).catch((error: unknown) => ({
      devices: [],
      faults: [messageOf(error)],
    }));
  const [cuda, webgpu] = [await surveyOf('cuda'), await surveyOf('webgpu')];
  const gpus = [gpuCheck(PROVIDER_NAMES.cuda, cuda), gpuCheck(PROVIDER_NAMES.webgpu, webgpu)];
  return { essentials, gpus, benchmarks, canInstallCuda: cuda.installable === true };
}

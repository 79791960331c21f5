// `npm run bench:gpu`: checks a GPU's numbers, and races the lab against PyTorch on it, with no network. See docs/devices.md.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import { withBenchmark } from '../../src/benchmarks/index.ts';
import { describeDevice, PRECISIONS, type Device, type Precision } from '../../src/contract/compute.ts';
import { InputError } from '../../src/contract/errors.ts';
import { deviceSchema, type Experiment } from '../../src/contract/experiment.ts';
import { planFor } from '../../src/contract/plan.ts';
import { loadDemonstrations } from '../../src/datasets/demonstrations.ts';
import { parseBackboneConfig } from '../../src/engine/config.ts';
import { writeTokenizer } from '../../src/engine/tiny-model.ts';
import { usable } from '../../src/io/machine.ts';
import { packagePath } from '../../src/io/package.ts';
import { experimentOf, readPreset } from '../../src/main/experiments.ts';
import { devicesFor } from '../../src/workers/devices.ts';
import { SHAPES, writeRandomModel, type ShapeName } from '../random-model.ts';
import { fail, report } from './report.ts';
import { commonOptions, contenders, type Options } from './setting.ts';
import { paperImitation, replay } from './works.ts';

interface GpuOptions extends Options {
  device: Experiment['device'];
  shape: ShapeName;
  precision?: Precision;
  python: string;
}

/** Asked for by name, a device counts however slow it is. */
async function firstGpu({ device: wanted }: GpuOptions): Promise<Device> {
  const [device] = await devicesFor(wanted, parseBackboneConfig(SHAPES['qwen-3b'], 'qwen-3b'));
  if (device.provider !== 'cpu') return device;
  throw new InputError('No GPU passed its check. `npx multi2 doctor` says why.');
}

function checkParity({ provider, half }: Device): void {
  const env = {
    ...process.env,
    MULTI2_TEST_GPU: provider,
    MULTI2_TEST_GPU_HALF: half ? '1' : '',
    NVIDIA_TF32_OVERRIDE: '0',
  };
  const args = [packagePath('node_modules/vitest/vitest.mjs'), 'run', 'tests/engine/parity', 'tests/engine/gpu'];
  const { status } = spawnSync(process.execPath, args, { env, cwd: packagePath(), stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new InputError('The parity tests failed on this device, so it is not timed.');
}

/** A token for each word of the data, which gives about the lengths that a real tokenizer does. */
async function writeModel(folder: string, shape: ShapeName, experiment: Experiment): Promise<void> {
  const episodes = await withBenchmark(experiment.benchmark, { dataFolder: folder }, (benchmark) =>
    loadDemonstrations(experiment, benchmark, { datasetsFolder: folder }),
  );
  writeRandomModel(folder, shape);
  writeTokenizer(folder, [
    ...new Set(
      JSON.stringify(episodes)
        .replaceAll('\\n', ' ')
        .match(/[a-z]{2,}/gi),
    ),
  ]);
}

async function main(): Promise<void> {
  const options = commonOptions('npm run bench:gpu --')
    .addOption(new Option('--device <name>').choices(deviceSchema.options).default('auto'))
    .addOption(new Option('--shape <name>', 'of the random model').choices(Object.keys(SHAPES)).default('qwen-3b'))
    .addOption(
      new Option('--precision <name>', "the lab's (default: float16 where the GPU has it)").choices(PRECISIONS),
    )
    .option('--python <command>', 'one that has torch, transformers and peft', 'python3')
    .parse()
    .opts<GpuOptions>();
  const device = await firstGpu(options);
  checkParity(device);

  const folder = mkdtempSync(join(tmpdir(), 'multi2-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  const { shape, precision = device.half ? 'float16' : 'float32' } = options;
  const changes = { precision, 'benchmark.subgoals': 'paper' };
  const experiment = { ...experimentOf(readPreset('paper-qwen-3b'), Object.entries(changes)), model: folder };
  await writeModel(folder, shape, experiment);
  // PyTorch needs the other half.
  const share = { ...device, memoryBytes: device.memoryBytes && device.memoryBytes / 2 };
  const plan = planFor(experiment, parseBackboneConfig(SHAPES[shape], shape), share, usable());

  const setting = await contenders({ ...options, batchSize: 8 }, { experiment, plan }, options.python, 'gpu');
  console.error(`${shape} in ${precision} on ${describeDevice(device)}, against PyTorch in ${setting.dtype}`);
  await report([paperImitation('executor'), paperImitation('planner'), replay], setting);
}

await main().catch(fail);

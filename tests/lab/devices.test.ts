import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SHAPES, writeRandomModel, type ShapeName } from '../../bench/random-model.ts';
import { CPU, CPU_PLAN, type Device } from '../../src/contract/compute.ts';
import { experimentSchema } from '../../src/contract/experiment.ts';
import { planFor } from '../../src/contract/plan.ts';
import { parseBackboneConfig } from '../../src/engine/config.ts';
import { CAN_HAVE_CUDA, hasCudaProvider, nvidiaGpus } from '../../src/io/cuda.ts';
import { jsonLines, multi2 } from '../cli/support.ts';
import { GPU, scratchFolder as lastingFolder } from '../engine/helpers.ts';
import { scratchFolder } from '../support/scratch.ts';
import { moodyEnvironment, TINY } from '../support/tiny.ts';

afterEach(() => vi.unstubAllEnvs());

describe('a plan', () => {
  const gpu = (gigabytes: number): Device => ({
    provider: 'cuda',
    id: 'GPU-0',
    name: 'Card',
    memoryBytes: 1e9 * gigabytes,
    half: true,
  });
  const plan = (shape: ShapeName, settings: object, device: Device, gigabytes: number) =>
    planFor(experimentSchema.parse(settings), parseBackboneConfig(SHAPES[shape], shape), device, 1e9 * gigabytes);

  test("keeps the CPU's sizes where memory allows, so that results do not depend on it", () => {
    for (const gigabytes of [8, 500]) {
      expect(plan('small', {}, CPU, gigabytes)).toMatchObject({
        passTokens: CPU_PLAN.passTokens,
        cacheBytes: CPU_PLAN.cacheBytes,
      });
    }
  });

  test('takes longer passes, keeps more and caches more on a larger GPU', () => {
    const [small, large] = [22, 72].map((gigabytes) => plan('qwen-3b', { precision: 'float16' }, gpu(gigabytes), 100));
    expect(large).toMatchObject({ passTokens: 2048 });
    expect(large.keptTokens).toBeGreaterThanOrEqual(2048);
    expect(small.keptTokens).toBeLessThan(2048);
    expect(small.passTokens).toBeLessThanOrEqual(large.passTokens);
    expect(small.cacheBytes).toBeLessThan(large.cacheBytes);
  });

  test.each([
    [
      'llama-8b',
      {},
      CPU,
      21,
      /needs \d+\.\d GB of memory, and runs may use 21\.0 GB here\. It would fit with precision=int8\.$/,
    ],
    [
      'qwen-3b',
      {},
      gpu(22),
      100,
      /on Card \(CUDA\), which has 22\.0 GB for it\. It would fit with precision=float16, or device=cpu/,
    ],
    ['llama-8b', { precision: 'int8' }, CPU, 6, /Choose a smaller model/],
    ['small', { precision: 'float16' }, { ...gpu(8), provider: 'webgpu', half: false }, 8, /has no float16/],
  ] as const)('is refused with what would fit: %s %j', (shape, settings, device, gigabytes, message) => {
    expect(() => plan(shape, settings, device, gigabytes)).toThrow(message);
  });
});

test('an experiment that cannot fit is refused before it has a run', async () => {
  const [home, model] = [scratchFolder(), scratchFolder()];
  writeRandomModel(model, 'small');
  writeFileSync(join(model, 'config.json'), JSON.stringify(SHAPES['llama-8b']));
  for (const file of ['tokenizer.json', 'tokenizer_config.json']) writeFileSync(join(model, file), '{}');
  await jsonLines(home, ['config', 'scheduler.memoryGigabytes=21']);
  expect(await multi2(home, ['run', TINY, '--set', `model=${model}`, '--set', 'device=cpu'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('It would fit with precision=int8'),
  });
  expect(await jsonLines(home, ['runs'])).toEqual([[]]);
});

describe.runIf(CAN_HAVE_CUDA && !hasCudaProvider())('with two NVIDIA GPUs and no provider', () => {
  const [home, bin] = [lastingFolder(), lastingFolder()];
  const listing = '0, GPU-aa-11, 81559, NVIDIA H100 80GB HBM3\n1, GPU-bb-22, [N/A], NVIDIA GB10';
  writeFileSync(join(bin, 'nvidia-smi'), `#!/bin/sh\necho '${listing}'\n`);
  chmodSync(join(bin, 'nvidia-smi'), 0o755);
  const env = { PATH: `${bin}${delimiter}${process.env.PATH}`, VK_ICD_FILENAMES: join(bin, 'none.json') };

  test.each([
    [undefined, ['GPU-aa-11', 'GPU-bb-22']],
    ['1', ['GPU-bb-22']],
    ['GPU-bb, 0', ['GPU-bb-22', 'GPU-aa-11']],
    ['', []],
  ])('CUDA_VISIBLE_DEVICES=%s leaves %j', async (visible, uuids) => {
    vi.stubEnv('PATH', env.PATH);
    vi.stubEnv('CUDA_VISIBLE_DEVICES', visible);
    const gpus = await nvidiaGpus();
    expect(gpus.map(({ uuid }) => uuid)).toEqual(uuids);
    if (visible === undefined) expect(gpus.map(({ memoryBytes }) => memoryBytes)).toEqual([81559 * 2 ** 20, null]);
  });

  test.each([
    ['cuda', /CUDA cannot be used here: its provider is not installed\. Run `multi2 doctor --install-cuda`/],
    ['webgpu', /WebGPU cannot be used here: no graphics driver/],
  ])('device=%s is an error, and no run on the CPU', async (device, message) => {
    const expected = { code: 2, stderr: expect.stringMatching(message) };
    expect(await multi2(home, ['run', TINY, '--set', `device=${device}`], { env })).toMatchObject(expected);
    expect(await multi2(home, ['logprobs', '--model', 'tiny', '--device', device], { env })).toMatchObject(expected);
    expect(await jsonLines(home, ['runs'])).toEqual([[]]);
  });

  test('doctor says what each provider lacks, and still passes', async () => {
    const [{ ok, checks }] = await jsonLines(home, ['doctor'], { env });
    expect(ok).toBe(true);
    expect(checks).toContainEqual({ name: 'CUDA', ok: false, detail: expect.stringContaining('--install-cuda') });
    expect(checks).toContainEqual({ name: 'WebGPU', ok: false, detail: expect.stringContaining('no graphics driver') });
  });

  test('a failed download of the provider is named', async () => {
    const closedProxy = {
      ...env,
      NO_PROXY: '',
      HTTP_PROXY: 'http://127.0.0.1:1',
      HTTPS_PROXY: 'http://127.0.0.1:1',
    };
    expect(await multi2(home, ['doctor', '--install-cuda'], { env: closedProxy })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/could not be installed in .*ECONNREFUSED 127.0.0.1:1/),
    });
  });
});

test.runIf(GPU)(
  `all four stages run on ${GPU}, and the run records it`,
  async () => {
    const sizes = [
      `benchmark=${JSON.stringify(moodyEnvironment().benchmark)}`,
      'warmup.batchSize=1',
      'lora.targets=[v_proj]',
      'agent.maxPlannerTokens=2',
      'agent.maxExecutorTokens=2',
      'evaluation.stages=[online]',
    ];
    const settings = (device: string) => [`device=${device}`, ...sizes].flatMap((setting) => ['--set', setting]);
    const [[own], [expected]] = [
      await jsonLines(scratchFolder(), ['run', TINY, ...settings(GPU!)]),
      await jsonLines(scratchFolder(), ['run', TINY, ...settings('cpu')]),
    ];
    expect(own).toMatchObject({
      state: 'finished',
      provenance: { device: expect.stringMatching(new RegExp(GPU!, 'i')) },
    });
    expect(existsSync(join(own.folder, 'adapters', 'executor-online'))).toBe(true);
    const losses = ({ folder }: { folder: string }): number[] =>
      readFileSync(join(folder, 'metrics.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .flatMap((line) => JSON.parse(line).values.loss ?? []);
    expect(losses(own)).toEqual(losses(expected).map((loss) => expect.closeTo(loss, 2)));
    expect(losses(own)).toHaveLength(8);
  },
  600_000,
);

import { describe, expect, it } from 'vitest';
import { vocabularySlices, type Plan } from '../../src/contract/compute.ts';
import { Random } from '../../src/contract/random.ts';
import { Decoder } from '../../src/engine/decoding/decoder.ts';
import { gradients } from '../../src/engine/graph/autodiff.ts';
import { mul, total } from '../../src/engine/graph/ops.ts';
import { compile } from '../../src/engine/graph/program.ts';
import { input } from '../../src/engine/graph/tensor.ts';
import { logSumExp } from '../../src/engine/losses.ts';
import { openWeights } from '../../src/engine/safetensors.ts';
import { Trainer } from '../../src/engine/trainer.ts';
import { FrozenWeights } from '../../src/engine/weights.ts';
import { deviceOf, openFixture, relativeError } from './helpers.ts';
import { watchSessions } from './sessions.ts';

watchSessions({ cudaOnCpu: true });

const random = new Random('plans');
const text = (length: number) => Array.from({ length }, () => random.below(40));
const TURNS = [
  { prompt: text(12), output: [0, 13, 14, 39] },
  { prompt: text(20), output: text(6) },
];

/** `sliceWeights` cuts the vocabulary as a large model's is cut. */
async function outcomeOf(plan: Partial<Plan>, { sliceWeights = Infinity, floor = 0 } = {}) {
  const { backbone, adapter } = await openFixture('qwen2', plan);
  if (sliceWeights < Infinity)
    Object.assign(backbone.network, { slices: vocabularySlices(backbone.config, sliceWeights) });
  const decoder = new Decoder(backbone, -1);
  const readings = await decoder.read(adapter, TURNS, () => true);
  const [{ features }] = await decoder.read(
    adapter.map((value) => value / 2),
    TURNS,
  );
  const terms = [
    { ...TURNS[0], weight: 1, anchor: { weight: 0.5, features } },
    { ...TURNS[1], weight: -0.3 },
  ];
  return {
    logprobs: readings.flatMap(({ logprobs }) => logprobs),
    ...(await new Trainer(backbone, floor).gradient(adapter, terms)),
  };
}

const exact = await outcomeOf({});

it.each([
  ['a vocabulary in slices', {}, 1e-5],
  ['recomputed activations and short passes', { keptTokens: 20, passTokens: 8 }, 1e-5],
  ['float16 on the CPU', { precision: 'float16' }, 1e-5],
  ['float32 on CUDA', { device: deviceOf('cuda', true) }, 1e-5],
  ['products in float16', { precision: 'float16', device: deviceOf('cuda', true), keptTokens: 0 }, 1e-2],
  ['int8', { precision: 'int8', keptTokens: 0 }, 0.1],
  ['int8 with products in float16', { precision: 'int8', device: deviceOf('cuda', true) }, 0.1],
] as const)('gives the same losses and gradient with %s', async (_, plan, tolerance) => {
  const own = await outcomeOf(plan, { sliceWeights: 250 });
  expect(relativeError(own.logprobs, exact.logprobs)).toBeLessThan(tolerance);
  expect(relativeError([own.loss, own.kl], [exact.loss, exact.kl])).toBeLessThan(tolerance);
  expect(relativeError(own.gradient, exact.gradient)).toBeLessThan(tolerance);
  // Or else the precision was never lowered.
  if (tolerance > 1e-5) expect(relativeError(own.gradient, exact.gradient)).toBeGreaterThan(1e-4);
});

it.each([0, 0.05])('recomputes activations to the same bits, with a gradient floor of %d', async (floor) => {
  expect(await outcomeOf({ keptTokens: 0 }, { floor })).toEqual(await outcomeOf({}, { floor }));
});

describe('a product in float16', async () => {
  const { folder } = await openFixture('qwen2');
  const x = input('x', ['rows', 16]);
  const through = (precision: Plan['precision']) => {
    const weights = new FrozenWeights(openWeights(folder), { device: deviceOf('cuda', true), precision });
    const y = weights.linear(x, 'model.layers.0.mlp.up_proj.weight', {});
    return compile(() => ({ y, dx: gradients(total(mul(y, input('dy', y.shape))), [x])[0] }), { provider: 'cuda' });
  };
  const [half, full] = [through('float16'), through('float32')];
  const row = (length: number, size: number) => Array.from({ length }, (_, index) => size * Math.sin(index + 1));

  it('neither overflows nor vanishes, and no row affects another', async () => {
    const sizes = [1e9, 1, 1e-12];
    const feeds = (chosen: number[]) => ({
      x: Float32Array.from(chosen.flatMap((size) => row(16, size))),
      dy: Float32Array.from(chosen.flatMap((size) => row(24, size))),
    });
    const together = await half(feeds(sizes), { rows: 3 });
    for (const [index, size] of sizes.entries()) {
      const [alone, expected] = [await half(feeds([size]), { rows: 1 }), await full(feeds([size]), { rows: 1 })];
      expect(relativeError(alone.y, expected.y)).toBeLessThan(2e-3);
      expect(relativeError(alone.dx, expected.dx)).toBeLessThan(2e-3);
      expect(relativeError(together.y.slice(24 * index, 24 * (index + 1)), alone.y)).toBeLessThan(1e-3);
      expect(relativeError(alone.y, expected.y)).toBeGreaterThan(1e-5);
    }
    expect((await half(feeds([0]), { rows: 1 })).dx).toEqual(new Float32Array(16));
  });
});

it('takes the log of a sum of exponentials that would overflow', async () => {
  const x = input('x', [1, 2]);
  const y = logSumExp(x);
  const result = await compile(() => ({ y, dx: gradients(y, [x])[0] }))(
    { x: Float32Array.of(500, 500 + Math.log(3)) },
    {},
  );
  expect(result.y[0]).toBeCloseTo(500 + Math.log(4), 3);
  expect(relativeError(result.dx, [0.25, 0.75])).toBeLessThan(1e-4);
});

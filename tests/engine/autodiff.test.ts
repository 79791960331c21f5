import { describe, expect, it } from 'vitest';
import { Random } from '../../src/contract/random.ts';
import { gradients, RULES } from '../../src/engine/graph/autodiff.ts';
import * as ops from '../../src/engine/graph/ops.ts';
import { compile } from '../../src/engine/graph/program.ts';
import { input, topologicalOrder, type DifferentiableOp, type Tensor } from '../../src/engine/graph/tensor.ts';
import { sizeOf } from '../../src/engine/safetensors.ts';
import { relativeError } from './helpers.ts';

const random = new Random('autodiff');
// Kept away from 0, where ReLU has no derivative.
const draw = (shape: readonly number[]) =>
  Float32Array.from({ length: sizeOf(shape) }, () => random.pick([-1, 1]) * (0.1 + random.float()));
const frozen = (...shape: number[]): Tensor => ({ op: 'constant', type: 'float32', shape, data: draw(shape) });
const indices = (shape: number[], values: number[]): Tensor => ({
  op: 'constant',
  type: 'int64',
  shape,
  data: BigInt64Array.from(values, BigInt),
});

/** Shapes are written as '2x3 3'. */
type Case = [shapes: string, build: (...inputs: Tensor[]) => Tensor];
const broadcasts = (op: (a: Tensor, b: Tensor) => Tensor) =>
  ['2x3 2x3', '2x3 3', '2x1 4x2x3'].map((shapes): Case => [shapes, op]);

const CASES: Record<DifferentiableOp, Case[]> = {
  Add: broadcasts(ops.add),
  Sub: broadcasts(ops.sub),
  Mul: [...broadcasts(ops.mul), ['3', (x) => ops.mul(x, x)]],
  Exp: [['2x3', ops.exp]],
  Relu: [['4x3', ops.relu]],
  QuickGelu: [['4x3', ops.silu]],
  Gemm: [
    ['2x3 3x4', (a, b) => ops.gemm(a, b, { alpha: 0.5 })],
    ['3x2 3x4', (a, b) => ops.gemm(a, b, { transA: true })],
    ['2x3 4x3 4', ops.linear],
    ['3x2 4x3 2x4', (a, b, plus) => ops.gemm(a, b, { transA: true, transB: true, alpha: 2, plus })],
    ['3x3 3x3', (x, w) => ops.linear(ops.linear(x, w, x), x, ops.linear(w, x))],
  ],
  MatMul: [['2x3x4 2x4x5', ops.matmul]],
  Reshape: [['2x6', (x) => ops.reshape(x, [3, 4])]],
  Transpose: [['2x3x4', (x) => ops.swapAxes(x, 0, 1)]],
  Gather: [['4x3', (x) => ops.rows(x, indices([3], [2, 0, 2]))]],
  GatherElements: [['3x4', (x) => ops.pick(x, indices([3, 1], [3, 0, 3]))]],
  ReduceSum: [['2x3', (x) => ops.sum(x)]],
  Softmax: [['2x5', ops.softmax]],
  RMSNormalization: [['3x6', (x) => ops.rmsNorm(x, frozen(6), 0.1)]],
  RotaryEmbedding: [
    [
      '1x3x8',
      (x) => {
        const angles = draw([6]);
        const table = (wave: (angle: number) => number): Tensor => ({
          op: 'constant',
          type: 'float32',
          shape: [1, 3, 2],
          data: angles.map(wave),
        });
        return ops.rotate(x, table(Math.cos), table(Math.sin), 2);
      },
    ],
  ],
};

describe.each(Object.keys(RULES) as DifferentiableOp[])('the gradient of %s', (op) => {
  it.each(CASES[op])('matches finite differences on %s', async (text, build) => {
    const shapes = text.split(' ').map((shape) => shape.split('x').map(Number));
    const inputs = shapes.map((shape, index) => input(`x${index}`, shape));
    const output = build(...inputs);
    expect(topologicalOrder([output]).map((tensor) => tensor.op)).toContain(op);
    const loss = ops.total(ops.mul(output, frozen(...output.shape.map(Number))));
    const named = gradients(loss, inputs).map((gradient, index) => [`dx${index}`, gradient] as const);
    const run = compile<string>(() => ({ loss, ...Object.fromEntries(named) }));
    const feeds = Object.fromEntries(shapes.map((shape, index) => [`x${index}`, draw(shape)]));
    const results = await run(feeds, {});

    for (const [name, values] of Object.entries(feeds)) {
      const slopes = [];
      for (const [index, value] of values.entries()) {
        const lossAt = async (step: number) =>
          (await run({ ...feeds, [name]: values.with(index, value + step) }, {})).loss[0];
        slopes.push(((await lossAt(0.01)) - (await lossAt(-0.01))) / 0.02);
      }
      expect(relativeError(results[`d${name}`], slopes), name).toBeLessThan(2e-3);
    }
  });
});

it('refuses to differentiate through an input that has no rule', () => {
  const weight = input('weight', [3]);
  expect(() => gradients(ops.rmsNorm(frozen(2, 3), weight, 0.1), [weight])).toThrow('no gradient for its input 1');
});

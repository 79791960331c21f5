import { describe, expect, it } from 'vitest';
import { Random } from '../../src/contract/random.ts';
import { Decoder } from '../../src/engine/decoding/decoder.ts';
import { Stepper } from '../../src/engine/decoding/stepper.ts';
import { adamStep, newAdamState, schedule } from '../../src/engine/optimizer.ts';
import { pack } from '../../src/engine/packing.ts';
import { Trainer } from '../../src/engine/trainer.ts';
import { openFixture, relativeError } from './helpers.ts';

const random = new Random('trainer');
const text = (length: number) => Array.from({ length }, () => random.below(40));
const [stem, reply] = [text(12), text(4)];
const TERMS = [
  { prompt: stem, output: reply, weight: 1 },
  { prompt: text(20), output: text(1), weight: 0.5 },
  { prompt: [...stem, ...reply, ...text(3)], output: text(5), weight: 2 },
  { prompt: stem, output: [reply[0], ...text(3)], weight: -0.7 },
  { prompt: stem, output: reply, weight: 0.1 },
];

describe.each(['smollm2', 'mistral'])('on %s, packed equals unpacked', async (family) => {
  const { backbone, adapter } = await openFixture(family);

  it.each([8, 1000])('in passes of %i tokens', async (passTokens) => {
    const trainer = new Trainer((await openFixture(family, { passTokens })).backbone);
    const packed = await trainer.gradient(adapter, TERMS);
    const decoder = new Decoder(backbone, -1);
    const readings = await decoder.read(adapter, TERMS, () => true);
    const sum = new Float32Array(adapter.length);
    let [loss, tokens] = [0, 0];
    for (const [index, term] of TERMS.entries()) {
      const alone = await trainer.gradient(adapter, [term]);
      for (const [entry, value] of alone.gradient.entries()) sum[entry] += value;
      const [reading] = await decoder.readAfresh(adapter, [term], () => true);
      expect(relativeError(readings[index].logprobs, reading.logprobs)).toBeLessThan(1e-5);
      expect(readings[index].features).toHaveLength(term.output.length + 1);
      const flat = (rows: Float32Array[]) => rows.flatMap((row) => [...row]);
      expect(relativeError(flat(readings[index].features), flat(reading.features))).toBeLessThan(1e-5);
      loss -= term.weight * reading.logprobs.reduce((a, b) => a + b);
      tokens += alone.tokens;
    }
    expect(relativeError(packed.gradient, sum)).toBeLessThan(1e-4);
    expect(packed.loss).toBeCloseTo(loss, 3);
    expect(packed.tokens).toBeLessThan(tokens * 0.7);
  });
});

it.each([1, 3])('differentiates a pack of only %i tokens, fewer than attention has bands', async (length) => {
  const { backbone, adapter } = await openFixture('llama');
  const term = { prompt: stem.slice(0, 1), output: stem.slice(1, 1 + length), weight: 1 };
  const silent = { prompt: stem.slice(0, 9), output: reply, weight: 0 };
  const trainer = new Trainer(backbone);
  const [alone, among] = [await trainer.gradient(adapter, [term]), await trainer.gradient(adapter, [term, silent])];
  expect(relativeError(alone.gradient, among.gradient)).toBeLessThan(1e-4);
});

it('computes a shared prefix once, and never splits a growing context', () => {
  const [tree] = pack([[1, 2, 3], [4], [1, 2, 5, 6]], 384);
  expect([tree.tokens, tree.positions]).toEqual([
    [1, 2, 3, 5, 6, 4],
    [0, 1, 2, 2, 3, 0],
  ]);
  const long = text(2000);
  expect(
    pack(
      [100, 700, 2000].map((length) => long.slice(0, length)),
      384,
    ).map(({ tokens }) => tokens.length),
  ).toEqual([2000]);
});

describe('the KL term', async () => {
  const { backbone, adapter } = await openFixture('qwen2');
  const trainer = new Trainer(backbone);
  const turn = { prompt: stem, output: reply, weight: 0 };
  const anchoredTo = async (reference: Float32Array) => {
    const [{ features }] = await new Decoder(backbone, -1).read(reference, [turn]);
    return [{ ...turn, anchor: { weight: 0.5, features } }];
  };

  it('is zero against the policy itself', async () => {
    expect((await trainer.gradient(adapter, await anchoredTo(adapter))).kl).toBeCloseTo(0, 5);
  });

  it('is exact over the vocabulary, and its gradient is its slope', async () => {
    const reference = adapter.map((value) => value / 2);
    const distributions = async (weights: Float32Array) => {
      const stepper = new Stepper(backbone);
      const [{ entries }] = await stepper.step(weights, [{ owner: stem, past: [], tokens: [...stem, ...reply] }]);
      const logits = await stepper.logits(entries.map((entry) => stepper.featuresOf(entry)));
      return logits.slice(stem.length - 1, -1).flatMap((row) => {
        const masses = [...row].map(Math.exp);
        return masses.map((mass) => mass / masses.reduce((a, b) => a + b));
      });
    };
    const [p, q] = [await distributions(adapter), await distributions(reference)];
    const terms = await anchoredTo(reference);
    const { kl, loss, gradient } = await trainer.gradient(adapter, terms);
    expect(kl).toBeGreaterThan(0.1);
    expect(kl).toBeCloseTo(
      p.reduce((sum, mass, index) => sum + mass * Math.log(mass / q[index]), 0),
      4,
    );
    expect(loss).toBeCloseTo(kl / 2, 5);

    const norm = Math.hypot(...gradient);
    const lossAt = async (step: number) =>
      (
        await trainer.gradient(
          adapter.map((value, index) => value + (step * gradient[index]) / norm),
          terms,
        )
      ).loss;
    expect(((await lossAt(0.003)) - (await lossAt(-0.003))) / 0.006 / norm).toBeCloseTo(1, 2);
  });
});

describe('a gradient floor', async () => {
  const { backbone, adapter } = await openFixture('qwen2');
  const gradientAt = async (gradientFloor: number, terms = TERMS) =>
    (await new Trainer(backbone, gradientFloor).gradient(adapter, terms)).gradient;
  const exact = await gradientAt(0);

  it('changes nothing when no row is under it', async () => {
    expect(relativeError(await gradientAt(1e-12), exact)).toBeLessThan(1e-5);
  });

  it('leaves out weak rows, and keeps the direction', async () => {
    const sparse = await gradientAt(0.05);
    const dot = sparse.reduce((sum, value, index) => sum + value * exact[index], 0);
    expect(relativeError(sparse, exact)).toBeGreaterThan(1e-3);
    expect(dot / Math.hypot(...sparse) / Math.hypot(...exact)).toBeGreaterThan(0.97);
  });

  it('hides no divergence, and gives zero for no loss', async () => {
    expect((await gradientAt(0.05, [{ ...TERMS[0], weight: NaN }])).some(Number.isNaN)).toBe(true);
    expect((await gradientAt(0.05, [{ ...TERMS[0], weight: 0 }])).every((value) => value === 0)).toBe(true);
  });
});

describe('AdamW', () => {
  const settings = { learningRate: 0.1, weightDecay: 0.5, maxGradientNorm: 1 };

  it('clips, decays and corrects its bias', () => {
    const state = newAdamState(2);
    const first = adamStep(Float32Array.of(1, -2), Float32Array.of(3, -4), state, settings);
    expect(first.gradientNorm).toBe(5);
    expect(relativeError(first.weights, [0.85, -1.8])).toBeLessThan(1e-6);
    // The first gradient counts as (0.6, −0.8), and the second is below the limit.
    const second = adamStep(first.weights, Float32Array.of(0.1, 0), state, settings);
    const step = (0.9 * 0.06 + 0.01) / 0.19 / Math.sqrt((0.99 * 0.0036 + 0.0001) / 0.0199);
    expect(second.weights[0]).toBeCloseTo(0.85 * 0.95 - 0.1 * step, 5);
  });

  it('refuses a gradient that is not finite, and keeps its state', () => {
    const state = newAdamState(1);
    expect(() => adamStep(Float32Array.of(1), Float32Array.of(NaN), state, settings)).toThrow('diverged');
    expect(state).toEqual(newAdamState(1));
  });

  it('has a rate that rises, falls and never wastes a step', () => {
    expect([0, 1, 2, 3, 4].map((step) => schedule(step, 5, 0.4))).toEqual([0.5, 1, 0.75, 0.5, 0.25]);
    expect(schedule(0, 1, 0)).toBe(1);
  });
});

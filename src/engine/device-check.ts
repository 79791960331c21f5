// Whether a device computes what the CPU does, and how fast.
import { CPU_PLAN, type Plan, type Provider } from '../contract/compute.ts';
import { LORA_TARGETS } from '../contract/experiment.ts';
import { Random } from '../contract/random.ts';
import { Backbone } from './backbone.ts';
import { Decoder } from './decoding/decoder.ts';
import { linear, total } from './graph/ops.ts';
import { compile } from './graph/program.ts';
import { input, type Tensor } from './graph/tensor.ts';
import { Trainer } from './trainer.ts';

const TOLERANCES = { float32: 1e-3, float16: 3e-2, int8: 0.2 };

/** The largest difference, as a share of the largest expected value. */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  if (actual.length !== expected.length || expected.length === 0) return Infinity;
  const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest(Array.from(expected, (value, index) => value - actual[index])) / largest(Array.from(expected));
}

/** Log-probabilities of what the model wrote, or of `given`, and a gradient: every graph that a run uses. */
async function exercise(folder: string, plan: Plan, given?: number[]): Promise<Record<string, ArrayLike<number>>> {
  const backbone = new Backbone(folder, { rank: 4, alpha: 8, targets: [...LORA_TARGETS] }, plan);
  const random = new Random('device check');
  const adapter = backbone.layout.create(() => 0.2 * (random.float() - 0.5));
  const prompt = Array.from({ length: 20 }, () => random.below(backbone.config.vocabulary));
  const decoder = new Decoder(backbone, -1);
  const request = { prompt, maxTokens: 4, sampling: { temperature: 0, topK: 0, topP: 1 }, seed: 0 };
  const output = given ?? (await decoder.generate(adapter, [request]))[0].tokens;
  const [{ logprobs }] = await decoder.read(adapter, [{ prompt, output }], () => true);
  const { gradient } = await new Trainer(backbone).gradient(adapter, [{ prompt, output, weight: 1 }]);
  return { output, 'log-probabilities': logprobs, gradients: gradient };
}

/** Throws unless the small model in `folder` gives the CPU's numbers under `plan`. */
export async function checkNumbers(folder: string, plan: Plan): Promise<void> {
  const own = await exercise(folder, plan);
  const expected = await exercise(folder, CPU_PLAN, Array.from(own.output));
  for (const name of ['log-probabilities', 'gradients']) {
    const error = relativeError(own[name], expected[name]);
    if (!(error <= TOLERANCES[plan.precision])) {
      throw new Error(`its ${name} differ from the CPU's by ${(100 * error).toPrecision(2)}%`);
    }
  }
}

/** Operations a second in matrix products, whose size grows until they take `leastSeconds`. */
export async function productSpeed(provider: Provider, leastSeconds = 0.03): Promise<number> {
  const PRODUCTS = 8;
  const matrix = input('matrix', ['size', 'size']);
  const power = Array.from({ length: PRODUCTS }).reduce<Tensor>((x) => linear(x, matrix), matrix);
  const program = compile(() => ({ sum: total(power) }), { work: Infinity, provider });
  for (let size = 128; ; size *= 2) {
    const run = (): Promise<unknown> => program({ matrix: new Float32Array(size * size).fill(1 / size) }, { size });
    // The first call compiles the device's kernels.
    await run();
    const started = performance.now();
    await run();
    const seconds = (performance.now() - started) / 1000;
    if (seconds > leastSeconds || size >= 4096) return (2 * PRODUCTS * size ** 3) / seconds;
  }
}

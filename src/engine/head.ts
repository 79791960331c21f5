import type { Random } from '../contract/random.ts';
import { accumulate, gradientOutputs } from './differentiate.ts';
import { linear, mul, relu, sub, total } from './graph/ops.ts';
import { compile, type Feeds, type Program } from './graph/program.ts';
import { input } from './graph/tensor.ts';
import { stacked } from './matrix.ts';
import { ParameterLayout } from './parameters.ts';

/** Linear, ReLU, Linear from a feature vector to one number. It has its own graphs, so no gradient leaves it. */
export class Head {
  readonly layout: ParameterLayout;
  private readonly forward: Program<'prediction'>;
  private readonly backward: Program<string>;

  constructor(
    private readonly width: number,
    hiddenSize: number,
  ) {
    this.layout = new ParameterLayout([
      { name: 'hidden.weight', shape: [hiddenSize, width] },
      { name: 'hidden.bias', shape: [hiddenSize] },
      { name: 'output.weight', shape: [1, hiddenSize] },
      { name: 'output.bias', shape: [1] },
    ]);
    const [hiddenWeight, hiddenBias, outputWeight, outputBias] = this.layout.inputs.values();
    const hidden = relu(linear(input('features', ['rows', width]), hiddenWeight, hiddenBias));
    const prediction = linear(hidden, outputWeight, outputBias);
    const error = sub(prediction, input('targets', ['rows', 1]));
    const loss = total(mul(mul(error, error), input('emphasis', ['rows', 1])));
    this.forward = compile(() => ({ prediction }));
    this.backward = compile(() => ({ loss, ...gradientOutputs(loss, this.layout) }));
  }

  /** The output layer starts at zero, so an unfitted head prefers nothing. */
  initialWeights(random: Random): Float32Array {
    return this.layout.create(
      () => (2 * random.float() - 1) / Math.sqrt(this.width),
      ({ name }) => name === 'hidden.weight',
    );
  }

  async predict(weights: Float32Array, features: readonly Float32Array[]): Promise<number[]> {
    if (features.length === 0) return [];
    return [...(await this.forward(this.feeds(weights, features), { rows: features.length })).prediction];
  }

  /** The mean of emphasis · (prediction − target)², and its gradient. */
  async regress(
    weights: Float32Array,
    rows: readonly { features: Float32Array; target: number; emphasis: number }[],
  ): Promise<{ loss: number; gradient: Float32Array }> {
    const feeds = {
      ...this.feeds(
        weights,
        rows.map(({ features }) => features),
      ),
      targets: Float32Array.from(rows, ({ target }) => target),
      emphasis: Float32Array.from(rows, ({ emphasis }) => emphasis / rows.length),
    };
    const results = await this.backward(feeds, { rows: rows.length });
    const gradient = new Float32Array(this.layout.size);
    accumulate(gradient, this.layout, results);
    return { loss: results.loss[0], gradient };
  }

  private feeds(weights: Float32Array, rows: readonly Float32Array[]): Feeds {
    return { ...this.layout.feeds(weights), features: stacked(rows) };
  }
}

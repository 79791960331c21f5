import { BANDS, treeAttention, treeFeeds } from './attention.ts';
import type { Backbone } from './backbone.ts';
import { accumulate, gradientOutputs } from './differentiate.ts';
import { add, exp, logSoftmax, mul, pick, rows, sub, sum, total } from './graph/ops.ts';
import type { Program } from './graph/program.ts';
import { exactly, skippingWeakRows } from './graph/sparse-gradient.ts';
import { input, type Tensor } from './graph/tensor.ts';
import type { Adapter } from './lora.ts';
import { stacked } from './matrix.ts';
import { pack, type Pack } from './packing.ts';

/** A context and what the model wrote, or should write, after it. Neither is empty. */
export interface Turn {
  prompt: readonly number[];
  output: readonly number[];
}

/** The loss `−weight · log π(output) + anchor.weight · Σ KL(π ‖ reference)`, the sum being over the output's tokens. */
export interface LossTerm extends Turn {
  /** One for the whole output, or one for each of its tokens. */
  weight: number | readonly number[];
  /** `features` are those of the same turn under the reference adapter. */
  anchor?: { weight: number; features: readonly Float32Array[] };
}

export interface Gradient {
  gradient: Float32Array;
  loss: number;
  /** The unweighted sum over anchored tokens. */
  kl: number;
  /** Tokens computed, after packing. */
  tokens: number;
}

/** An output's last token predicts nothing. Filler after a very short turn gives each band of attention a row. */
function sequenceOf({ prompt, output }: Turn): number[] {
  const sequence = [...prompt, ...output.slice(0, -1)];
  while (sequence.length < BANDS) sequence.push(0);
  return sequence;
}

interface TrainerOptions {
  /** See `skippingWeakRows`. Absent or 0, gradients are exact. */
  gradientFloor?: number;
  passTokens?: number;
}

/** Differentiates losses over packed prefix trees. Logits exist only at rows that need them. */
export class Trainer {
  private readonly program: Program<string>;

  constructor(
    private readonly backbone: Backbone,
    private readonly options: TrainerOptions = {},
  ) {
    const { network, config, layout } = backbone;
    const build = (): Record<string, Tensor> => {
      const { gradientFloor } = options;
      const rowWise = gradientFloor ? skippingWeakRows(gradientFloor, new Set(layout.inputs.values())) : exactly;
      const features = network.features(treeAttention(config), input('scored', ['scored'], 'int32'), rowWise);
      const distribution = (x: Tensor): Tensor => logSoftmax(network.logits(x));
      const logprobs = pick(
        logSoftmax(rowWise(features, (row) => network.logits(row))),
        input('targets', ['scored', 1], 'int32'),
      );
      const policy = distribution(rows(features, input('anchored', ['anchored'], 'int32')));
      const kl = sum(mul(exp(policy), sub(policy, distribution(input('reference', ['anchored', config.width])))));
      const weighted = (values: Tensor, name: string): Tensor => total(mul(values, input(name, values.shape)));
      const loss = add(mul(weighted(logprobs, 'weights'), -1), weighted(kl, 'anchorWeights'));
      return { loss, kl: total(kl), ...gradientOutputs(loss, layout) };
    };
    this.program = backbone.compile(build);
  }

  /** The sum of the terms' losses, and its gradient for the adapter. */
  async gradient(adapter: Adapter, terms: readonly LossTerm[]): Promise<Gradient> {
    const { layout } = this.backbone;
    const result = { gradient: new Float32Array(layout.size), loss: 0, kl: 0, tokens: 0 };
    for (const tree of pack(terms.map(sequenceOf), this.options.passTokens)) {
      const outputs = await this.pass(adapter, tree, terms);
      accumulate(result.gradient, layout, outputs);
      result.loss += outputs.loss[0];
      result.kl += outputs.kl[0];
      result.tokens += tree.tokens.length;
    }
    return result;
  }

  /** Frees the weights and the working memory, which is most of a run's, for when a long evaluation takes over. */
  release(): Promise<void> {
    return this.program.release();
  }

  private pass(adapter: Adapter, tree: Pack, terms: readonly LossTerm[]): Promise<Record<string, Float32Array>> {
    const { network, layout, config } = this.backbone;
    // One for each token of an output, with the row that predicts it.
    const scored = [...tree.paths].flatMap(([index, path]) => {
      const { prompt, output, weight, anchor } = terms[index];
      return output.map((target, token) => ({
        target,
        row: path[prompt.length - 1 + token],
        weight: typeof weight === 'number' ? weight : weight[token],
        anchor: anchor && { weight: anchor.weight, features: anchor.features[token] },
      }));
    });
    const anchors = scored.flatMap(({ anchor }, place) => (anchor ? [{ ...anchor, place }] : []));
    const attention = treeFeeds(tree.parents, config);
    return this.program(
      {
        ...layout.feeds(adapter),
        ...network.feeds(tree.tokens, tree.positions),
        ...attention.feeds,
        scored: Int32Array.from(scored, ({ row }) => row),
        targets: Int32Array.from(scored, ({ target }) => target),
        weights: Float32Array.from(scored, ({ weight }) => weight),
        anchored: Int32Array.from(anchors, ({ place }) => place),
        anchorWeights: Float32Array.from(anchors, ({ weight }) => weight),
        reference: stacked(anchors.map(({ features }) => features)),
      },
      { ...attention.sizes, tokens: tree.tokens.length, scored: scored.length, anchored: anchors.length },
    );
  }
}

import { BANDS, treeAttention, treeFeeds } from './attention.ts';
import type { Backbone } from './backbone.ts';
import { accumulate, gradientOutputs } from './differentiate.ts';
import { add, mul, rows, total } from './graph/ops.ts';
import type { Program } from './graph/program.ts';
import { plainly, recomputing } from './graph/recompute.ts';
import { skippingWeakRows } from './graph/sparse-gradient.ts';
import { input, type Tensor } from './graph/tensor.ts';
import { tokenInputs } from './llama.ts';
import type { Adapter } from './lora.ts';
import { divergence, logProbabilities, targetFeeds } from './losses.ts';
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

/** Differentiates losses over packed prefix trees. Logits exist only at rows that need them. */
export class Trainer {
  private readonly program: Program<string>;
  /** Set by the first pass that is too long to keep its activations. It stays, as compiling takes seconds. */
  private recomputes = false;

  /** For `gradientFloor`, see `skippingWeakRows`. A GPU would wait for the count of rows in each block, so it is exact. */
  constructor(
    private readonly backbone: Backbone,
    gradientFloor = 0,
  ) {
    const { network, config, layout, plan } = backbone;
    const build = (): Record<string, Tensor> => {
      const parameters = new Set(layout.inputs.values());
      const skips = gradientFloor > 0 && plan.device.provider === 'cpu';
      const rowWise = skips ? skippingWeakRows(gradientFloor, parameters) : plainly;
      const stored = this.recomputes ? recomputing(parameters) : plainly;
      const wanted = input('scored', ['scored'], 'int32');
      const features = network.features(tokenInputs(config), treeAttention(config), { wanted, stored, rowWise });
      const logprobs = logProbabilities(network, features, stored, rowWise);
      const anchored = rows(features, input('anchored', ['anchored'], 'int32'));
      const kl = divergence(network, anchored, input('reference', anchored.shape), stored);
      const weighted = (values: Tensor, name: string): Tensor => total(mul(values, input(name, values.shape)));
      const loss = add(mul(weighted(logprobs, 'weights'), -1), weighted(kl, 'anchorWeights'));
      return { loss, kl, ...gradientOutputs(loss, layout) };
    };
    this.program = backbone.compile(build);
  }

  /** The sum of the terms' losses, and its gradient for the adapter. */
  async gradient(adapter: Adapter, terms: readonly LossTerm[]): Promise<Gradient> {
    const { layout, plan } = this.backbone;
    const result = { gradient: new Float32Array(layout.size), loss: 0, kl: 0, tokens: 0 };
    for (const tree of pack(terms.map(sequenceOf), plan.passTokens)) {
      if (tree.tokens.length > plan.keptTokens && !this.recomputes) {
        this.recomputes = true;
        await this.release();
      }
      const outputs = await this.pass(adapter, tree, terms);
      accumulate(result.gradient, layout, outputs);
      result.loss += outputs.loss[0];
      result.kl += outputs.kl.reduce((sum, value) => sum + value, 0);
      result.tokens += tree.tokens.length;
    }
    return result;
  }

  /** Frees the weights and the working memory, which is most of a run's, for when a long evaluation takes over. */
  release(): Promise<void> {
    return this.program.release();
  }

  private async pass(adapter: Adapter, tree: Pack, terms: readonly LossTerm[]): Promise<Record<string, Float32Array>> {
    const { network, layout, config, plan } = this.backbone;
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
    const count = anchors.length;
    // Not every GPU kernel takes a tensor with no rows.
    if (count === 0 && plan.device.provider !== 'cpu') {
      anchors.push({ place: 0, weight: 0, features: new Float32Array(config.width) });
    }
    const attention = treeFeeds(tree, config);
    const outputs = await this.program(
      {
        ...layout.feeds(adapter),
        ...network.feeds(tree.tokens, tree.positions),
        ...attention.feeds,
        scored: Int32Array.from(scored, ({ row }) => row),
        ...targetFeeds(
          network,
          scored.map(({ target }) => target),
        ),
        weights: Float32Array.from(scored, ({ weight }) => weight),
        anchored: Int32Array.from(anchors, ({ place }) => place),
        anchorWeights: Float32Array.from(anchors, ({ weight }) => weight),
        reference: stacked(anchors.map(({ features }) => features)),
      },
      { ...attention.sizes, scored: scored.length, anchored: anchors.length },
    );
    return { ...outputs, kl: outputs.kl.subarray(0, count) };
  }
}

import { groupSize, treeAttention } from './attention.ts';
import type { Backbone } from './backbone.ts';
import { accumulate, gradientOutputs } from './differentiate.ts';
import { add, exp, logSoftmax, mul, pick, sub, sum, total } from './graph/ops.ts';
import type { Feeds, Program } from './graph/program.ts';
import { input, type Tensor } from './graph/tensor.ts';
import type { Adapter } from './lora.ts';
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

export interface Reading {
  /** Last hidden states at the prompt's last token and at each of the output's tokens. */
  features: Float32Array[];
  /** For each of the output's tokens; empty unless asked for. */
  logprobs: number[];
}

export interface Gradient {
  gradient: Float32Array;
  loss: number;
  /** The unweighted sum over anchored tokens. */
  kl: number;
  /** Tokens computed, after packing. */
  tokens: number;
}

/** A turn's place in a pack. `rows[i]` predicts the output's token i. */
interface Placed<Item> {
  index: number;
  turn: Item;
  rows: number[];
}

/** Runs turns as packed prefix trees. Logits exist only at rows that need them. */
export class Trainer {
  private readonly forward: Program<'features' | 'logprobs'>;
  private readonly backward: Program<string>;

  constructor(
    private readonly backbone: Backbone,
    private readonly passTokens?: number,
  ) {
    const { network, config, layout } = backbone;
    const body = network.body(treeAttention(config));
    const distribution = (features: Tensor): Tensor => logSoftmax(network.logits(features));
    const logprobs = pick(distribution(network.features(body, 'scored')), input('targets', ['scored', 1], 'int32'));
    this.forward = backbone.compile(() => ({ features: network.features(body, 'read'), logprobs }));
    this.backward = backbone.compile(() => {
      const policy = distribution(network.features(body, 'anchored'));
      const kl = sum(mul(exp(policy), sub(policy, distribution(input('reference', ['anchored', config.width])))));
      const weighted = (values: Tensor, name: string): Tensor => total(mul(values, input(name, values.shape)));
      const loss = add(mul(weighted(logprobs, 'weights'), -1), weighted(kl, 'anchorWeights'));
      return { loss, kl: total(kl), ...gradientOutputs(loss, layout) };
    });
  }

  /** A forward pass. Log-probabilities cost a pass through the vocabulary, so `scores` picks the turns that get them. */
  async read(
    adapter: Adapter,
    turns: readonly Turn[],
    scores: (index: number) => boolean = () => false,
  ): Promise<Reading[]> {
    const { width } = this.backbone.config;
    const readings: Reading[] = [];
    const sequences = turns.map(({ prompt, output }) => [...prompt, ...output]);
    for (const tree of pack(sequences, this.passTokens)) {
      const placed = place(tree, turns);
      const read = Int32Array.from(placed.flatMap(({ rows }) => rows));
      const scored = placed.filter(({ index }) => scores(index));
      const results = await this.run(this.forward, adapter, tree, scored, { read }, { read: read.length });
      let [row, token] = [0, 0];
      for (const { index, turn, rows } of placed) {
        readings[index] = {
          features: rows.map(() => results.features.slice(row * width, ++row * width)),
          logprobs: scores(index) ? turn.output.map(() => results.logprobs[token++]) : [],
        };
      }
    }
    return readings;
  }

  /** The sum of the terms' losses, and its gradient for the adapter. */
  async gradient(adapter: Adapter, terms: readonly LossTerm[]): Promise<Gradient> {
    const { layout, config } = this.backbone;
    const result = { gradient: new Float32Array(layout.size), loss: 0, kl: 0, tokens: 0 };
    // An output's last token predicts nothing.
    const sequences = terms.map(({ prompt, output }) => [...prompt, ...output.slice(0, -1)]);
    for (const tree of pack(sequences, this.passTokens)) {
      const placed = place(tree, terms);
      const anchors = placed.flatMap(({ turn: { anchor }, rows }) =>
        anchor ? rows.map((row, token) => ({ row, weight: anchor.weight, features: anchor.features[token] })) : [],
      );
      const reference = new Float32Array(anchors.length * config.width);
      for (const [index, { features }] of anchors.entries()) reference.set(features, index * config.width);
      const feeds = {
        weights: Float32Array.from(
          placed.flatMap(({ turn: { output, weight } }) =>
            typeof weight === 'number' ? output.map(() => weight) : weight,
          ),
        ),
        anchored: Int32Array.from(anchors, ({ row }) => row),
        anchorWeights: Float32Array.from(anchors, ({ weight }) => weight),
        reference,
      };
      const outputs = await this.run(this.backward, adapter, tree, placed, feeds, { anchored: anchors.length });
      accumulate(result.gradient, layout, outputs);
      result.loss += outputs.loss[0];
      result.kl += outputs.kl[0];
      result.tokens += tree.tokens.length;
    }
    return result;
  }

  /** Frees the backward pass's memory, which is most of a run's, for when a long evaluation takes over. */
  release(): Promise<void> {
    return this.backward.release();
  }

  private run<Output extends string>(
    program: Program<Output>,
    adapter: Adapter,
    tree: Pack,
    scored: readonly Placed<Turn>[],
    feeds: Feeds,
    sizes: Record<string, number>,
  ): Promise<Record<Output, Float32Array>> {
    const { network, layout, config } = this.backbone;
    const targets = Int32Array.from(scored.flatMap(({ turn }) => turn.output));
    return program(
      {
        ...feeds,
        ...layout.feeds(adapter),
        ...network.feeds(tree.tokens, tree.positions),
        mask: tree.mask(groupSize(config), config.attentionSpan),
        scored: Int32Array.from(scored.flatMap(({ turn, rows }) => rows.slice(0, turn.output.length))),
        targets,
      },
      { ...sizes, tokens: tree.tokens.length, queries: tree.tokens.length * groupSize(config), scored: targets.length },
    );
  }
}

function place<Item extends Turn>(tree: Pack, turns: readonly Item[]): Placed<Item>[] {
  return [...tree.paths].map(([index, path]) => ({
    index,
    turn: turns[index],
    rows: path.slice(turns[index].prompt.length - 1),
  }));
}

// The query heads that share a key/value head are folded into the rows of one product, so keys are never repeated.
// A mask therefore has one row for each (token, head of the group).
import type { BackboneConfig } from './config.ts';
import { withGradient } from './graph/autodiff.ts';
import {
  add,
  concat,
  matmul,
  mul,
  pad,
  reshape,
  rows,
  slice,
  softmax,
  sub,
  sum,
  swapAxes,
  total,
  transposed,
} from './graph/ops.ts';
import type { Feeds, Sizes } from './graph/program.ts';
import { input, integers, type Dim, type Input, type Shape, type Tensor } from './graph/tensor.ts';
import type { Attention } from './llama.ts';

/** What a mask holds where a token may not look; 0 where it may. */
export const HIDDEN = -1e30;

export const groupSize = (config: BackboneConfig): number => config.heads / config.keyValueHeads;

/** [...batch, tokens, heads · size] to [...batch, keyValueHeads, folded, size] */
function foldHeads(x: Tensor, folded: Dim, { keyValueHeads, headSize }: BackboneConfig): Tensor {
  const groups = reshape(x, [...x.shape.slice(0, -1), keyValueHeads, Number(x.shape.at(-1)) / keyValueHeads]);
  return reshape(swapAxes(groups, -2, -3), [...x.shape.slice(0, -2), keyValueHeads, folded, headSize]);
}

/** The reverse, to `shape`. */
function unfoldHeads(x: Tensor, tokens: Dim, shape: Shape, config: BackboneConfig): Tensor {
  const groups = reshape(x, [...x.shape.slice(0, -2), tokens, groupSize(config) * config.headSize]);
  return reshape(swapAxes(groups, -2, -3), shape);
}

const scaled = (queries: Tensor, { headSize }: BackboneConfig): Tensor => mul(queries, headSize ** -0.5);

/** A token sees none after it, so a pack's rows are cut into bands, and each meets only the keys up to its own end. */
export const BANDS = 4;

function bandInputs(band: number): Record<'mask' | 'start' | 'end' | 'seen' | 'unseen', Input> {
  const numbers = (name: string, count = 1): Input => input(`${name}.${band}`, [count], 'int64');
  const mask = input(`mask.${band}`, [`queries.${band}`, `keys.${band}`]);
  return { mask, start: numbers('start'), end: numbers('end'), seen: numbers('seen'), unseen: numbers('unseen', 2) };
}

/** What `treeAttention` is fed for a pack in which each row follows its parent row, or −1. No band may be empty. */
export function treeFeeds(parents: readonly number[], config: BackboneConfig): { feeds: Feeds; sizes: Sizes } {
  const group = groupSize(config);
  const feeds: Record<string, Feeds[string]> = {};
  const sizes: Record<string, number> = {};
  for (let band = 0; band < BANDS; band++) {
    const [first, last] = [band, band + 1].map((edge) => Math.ceil((edge * parents.length) / BANDS));
    // A token sees itself and its ancestors, as far back as the model's span.
    const mask = new Float32Array((last - first) * group * last).fill(HIDDEN);
    for (let row = first; row < last; row++) {
      const start = (row - first) * group * last;
      for (let seen = row, count = 0; seen >= 0 && count < config.attentionSpan; seen = parents[seen], count++) {
        mask[start + seen] = 0;
      }
      for (let head = 1; head < group; head++) mask.copyWithin(start + head * last, start, start + last);
    }
    const numbers = { start: [first * group], end: [last * group], seen: [last], unseen: [0, parents.length - last] };
    for (const [name, values] of Object.entries(numbers)) feeds[`${name}.${band}`] = BigInt64Array.from(values, BigInt);
    feeds[`mask.${band}`] = mask;
    sizes[`queries.${band}`] = (last - first) * group;
    sizes[`keys.${band}`] = last;
  }
  return { feeds, sizes };
}

/** Attention within one packed prefix tree. Its weights are quadratic in size, so the gradient computes them again. */
export function treeAttention(config: BackboneConfig): Attention {
  const bands = Array.from({ length: BANDS }, (_, band) => {
    const { mask, start, end, seen, unseen } = bandInputs(band);
    const own = (x: Tensor): Tensor => slice(x, 1, mask.shape[0], { start, end });
    const visible = (x: Tensor): Tensor => slice(x, 1, mask.shape[1], { end: seen });
    const padded = (x: Tensor): Tensor => pad(x, 1, 'tokens', unseen);
    const weights = (q: Tensor, k: Tensor): Tensor => softmax(add(matmul(own(q), transposed(visible(k))), mask));
    return { own, visible, padded, weights };
  });
  const joined = (parts: Tensor[]): Tensor => concat(parts, 'queries', 1);
  const summed = (parts: Tensor[]): Tensor => parts.reduce((earlier, part) => add(earlier, part));

  return (queries, keys, values) => {
    const q = foldHeads(scaled(queries, config), 'queries', config);
    const [k, v] = [keys, values].map((x) => foldHeads(x, 'tokens', config));
    const y = joined(bands.map(({ weights, visible }) => matmul(weights(q, k), visible(v))));
    const mixed = withGradient(y, [q, k, v], (dy) => {
      // These equal q, k and v. As they depend on dy, the runtime neither computes early nor keeps the first results.
      const nothing = mul(total(slice(dy, 1, 1, { end: integers([1]) })), 0);
      const [lateQ, lateK, lateV] = [q, k, v].map((x) => add(x, nothing));
      const along = sum(mul(dy, y));
      const parts = bands.map(({ weights, own, visible, padded }) => {
        const p = weights(lateQ, lateK);
        const dScores = mul(p, sub(matmul(own(dy), transposed(visible(lateV))), own(along)));
        return {
          dq: matmul(dScores, visible(lateK)),
          dk: padded(matmul(transposed(dScores), own(lateQ))),
          dv: padded(matmul(transposed(p), own(dy))),
        };
      });
      return [joined(parts.map(({ dq }) => dq)), summed(parts.map(({ dk }) => dk)), summed(parts.map(({ dv }) => dv))];
    });
    return unfoldHeads(mixed, 'tokens', queries.shape, config);
  };
}

/**
 * Attention of each slot's chunk of new tokens to its cache and to itself. Only attention sees padded chunks: `spread`
 * names the token at each place of them, and `collect` the place of each token. The cache is an input that is read in
 * place, and `entries` gets the new keys and values, layer by layer.
 */
export function cachedAttention(config: BackboneConfig, entries: Tensor[]): Attention {
  const spread = input('spread', ['slots', 'chunk'], 'int32');
  const collect = input('collect', ['tokens'], 'int32');
  const capacity = input('capacity', [1], 'int64');
  const mask = input('mask', ['slots', 1, 'queries', 'visible']);
  const cacheShape = ['slots', config.keyValueHeads, 'capacity', config.headSize];
  return (queries, keys, values, layer) => {
    const [pastKeys, pastValues] = [0, 1].map((part) => input(`cache.${2 * layer + part}`, cacheShape));
    entries.push(keys, values);
    const folded = foldHeads(rows(scaled(queries, config), spread), 'queries', config);
    const [ownKeys, ownValues] = [keys, values].map((x) => foldHeads(rows(x, spread), 'chunk', config));
    const joined = concat(
      [pastKeys, ownKeys].map((x) => matmul(folded, transposed(x))),
      'visible',
    );
    const weights = softmax(add(joined, mask));
    const [past, own] = [
      slice(weights, -1, 'capacity', { end: capacity }),
      slice(weights, -1, 'chunk', { start: capacity }),
    ];
    const mixed = add(matmul(past, pastValues), matmul(own, ownValues));
    return rows(unfoldHeads(mixed, 'chunk', ['places', queries.shape[1]], config), collect);
  };
}

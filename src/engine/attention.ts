// The query heads that share a key/value head are folded into the rows of one product, so keys are never repeated.
// A mask therefore has one row for each (token, head of the group).
import type { BackboneConfig } from './config.ts';
import { withGradient } from './graph/autodiff.ts';
import {
  add,
  after,
  concat,
  matmul,
  mul,
  pad,
  relu,
  reshape,
  rows,
  sizesOf,
  slice,
  softmax,
  sub,
  sum,
  summed,
  swapAxes,
  transposed,
} from './graph/ops.ts';
import type { Feeds, Sizes } from './graph/program.ts';
import { floats, input, type Dim, type Input, type Shape, type Tensor } from './graph/tensor.ts';
import type { Attention } from './llama.ts';
import type { Pack } from './packing.ts';

/** The position of padding: later than any token, so none sees it. */
export const NOWHERE = 2 ** 24;

/** Above 0 where a key lies outside the model's span, given the queries' and the keys' positions. */
function tooOld(queries: Tensor, keys: Tensor, { attentionSpan }: BackboneConfig): Tensor[] {
  return attentionSpan === Infinity ? [] : [sub(queries, add(keys, attentionSpan - 1))];
}

/** Hides each key for which one of `faults`, which are whole numbers, is above 0. Built here, it never crosses a bus. */
const maskOf = (faults: readonly Tensor[]): Tensor => mul(summed(faults.map(relu)), -1e30);

const groupSize = (config: BackboneConfig): number => config.heads / config.keyValueHeads;

/** [...batch, tokens, heads · size] to [...batch, keyValueHeads, folded, size] */
export function foldHeads(x: Tensor, folded: Dim, { keyValueHeads, headSize }: BackboneConfig): Tensor {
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

function bandInputs(band: number): Record<'start' | 'end' | 'seen' | 'unseen', Input> {
  const numbers = (name: string, count = 1): Input => input(`${name}.${band}`, [count], 'int64');
  return { start: numbers('start'), end: numbers('end'), seen: numbers('seen'), unseen: numbers('unseen', 2) };
}

/** What `treeAttention` is fed for a pack. No band may be empty. */
export function treeFeeds({ parents, positions }: Pack, config: BackboneConfig): { feeds: Feeds; sizes: Sizes } {
  const group = groupSize(config);
  // Rows are in depth-first order, so those that descend from one lie together, right after it.
  const lastHeirs = Float32Array.from(parents.keys());
  for (let row = parents.length - 1; row > 0; row--) {
    if (parents[row] >= 0) lastHeirs[parents[row]] = Math.max(lastHeirs[parents[row]], lastHeirs[row]);
  }
  const folded = (values: readonly number[]): Float32Array =>
    Float32Array.from(values.flatMap((value) => Array<number>(group).fill(value)));
  const feeds: Record<string, Feeds[string]> = {
    ...{ keyRows: Float32Array.from(parents.keys()), keyPositions: Float32Array.from(positions), lastHeirs },
    ...{ queryRows: folded([...parents.keys()]), queryPositions: folded(positions) },
  };
  for (let band = 0; band < BANDS; band++) {
    const [first, last] = [band, band + 1].map((edge) => Math.ceil((edge * parents.length) / BANDS));
    const numbers = { start: [first * group], end: [last * group], seen: [last], unseen: [0, parents.length - last] };
    for (const [name, values] of Object.entries(numbers)) feeds[`${name}.${band}`] = BigInt64Array.from(values, BigInt);
  }
  return { feeds, sizes: { tokens: parents.length, queries: parents.length * group } };
}

/** Attention within one packed prefix tree. Its weights are quadratic in size, so the gradient computes them again. */
export function treeAttention(config: BackboneConfig): Attention {
  const [queryRows, queryPositions] = ['queryRows', 'queryPositions'].map((name) => input(name, [1, 'queries', 1]));
  const [keyRows, keyPositions, lastHeirs] = ['keyRows', 'keyPositions', 'lastHeirs'].map((name) =>
    input(name, [1, 'tokens']),
  );
  const bands = Array.from({ length: BANDS }, (_, band) => {
    const { start, end, seen, unseen } = bandInputs(band);
    const own = (x: Tensor): Tensor => slice(x, 1, `queries.${band}`, { start, end });
    const visible = (x: Tensor): Tensor => slice(x, 1, `keys.${band}`, { end: seen });
    // A token sees itself and its ancestors.
    const row = own(queryRows);
    const mask = maskOf([
      sub(visible(keyRows), row),
      sub(row, visible(lastHeirs)),
      ...tooOld(own(queryPositions), visible(keyPositions), config),
    ]);
    const padded = (x: Tensor): Tensor => pad(x, 1, 'tokens', unseen);
    const weights = (q: Tensor, k: Tensor): Tensor => softmax(add(matmul(own(q), transposed(visible(k))), mask));
    return { own, visible, padded, weights };
  });
  const joined = (parts: Tensor[]): Tensor => concat(parts, 'queries', 1);

  return (queries, keys, values) => {
    const q = foldHeads(scaled(queries, config), 'queries', config);
    const [k, v] = [keys, values].map((x) => foldHeads(x, 'tokens', config));
    const y = joined(bands.map(({ weights, visible }) => matmul(weights(q, k), visible(v))));
    const mixed = withGradient(y, [q, k, v], (dy) => {
      const [lateQ, lateK, lateV] = [q, k, v].map((x) => after(x, dy));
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

/** The new tokens of several sequences, each in a slot. Only attention sees them padded to one length. */
export interface Chunks {
  /** [slots, chunk]: the token at each place. */
  spread: Tensor;
  /** [tokens]: the place of each token. */
  collect: Tensor;
  /** [slots, chunk] and [slots, capacity], with NOWHERE for padding. */
  positions: Tensor;
  pastPositions: Tensor;
  /** Each layer's cached keys and values: [slots, keyValueHeads, capacity, headSize]. */
  planes: readonly Tensor[];
}

/** Attention of each chunk to its cache and to itself. `entries` gets the new keys and values, layer by layer. */
export function cachedAttention(config: BackboneConfig, chunks: Chunks, entries: Tensor[]): Attention {
  const { spread, collect, positions, pastPositions, planes } = chunks;
  const capacity = sizesOf(pastPositions, 1, 2);
  const forEachHead = add(reshape(positions, ['slots', 'chunk', 1]), floats(Array<number>(groupSize(config)).fill(0)));
  const queryPositions = reshape(forEachHead, ['slots', 1, 'queries', 1]);
  const keyPositions = reshape(concat([pastPositions, positions], 'visible'), ['slots', 1, 1, 'visible']);
  const mask = maskOf([sub(keyPositions, queryPositions), ...tooOld(queryPositions, keyPositions, config)]);
  return (queries, keys, values, layer) => {
    const [pastKeys, pastValues] = planes.slice(2 * layer);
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

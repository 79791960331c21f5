// The query heads that share a key/value head are folded into the rows of one product, so keys are never repeated.
// A mask therefore has one row for each (token, head of the group).
import type { BackboneConfig } from './config.ts';
import { add, concat, matmul, mul, reshape, rows, softmax, split, swapAxes, transposed } from './graph/ops.ts';
import { input, type Dim, type Shape, type Tensor } from './graph/tensor.ts';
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

function scores(queries: Tensor, keys: Tensor, { headSize }: BackboneConfig): Tensor {
  return mul(matmul(queries, transposed(keys)), headSize ** -0.5);
}

/** Attention within one packed prefix tree, whose shape the mask gives. */
export function treeAttention(config: BackboneConfig): Attention {
  const mask = input('mask', ['queries', 'tokens']);
  return (queries, keys, values) => {
    const [ownKeys, ownValues] = [keys, values].map((x) => foldHeads(x, 'tokens', config));
    const weights = softmax(add(scores(foldHeads(queries, 'queries', config), ownKeys, config), mask));
    return unfoldHeads(matmul(weights, ownValues), 'tokens', queries.shape, config);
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
    const folded = foldHeads(rows(queries, spread), 'queries', config);
    const [ownKeys, ownValues] = [keys, values].map((x) => foldHeads(rows(x, spread), 'chunk', config));
    const joined = concat([scores(folded, pastKeys, config), scores(folded, ownKeys, config)], 'visible');
    const [past, own] = split(softmax(add(joined, mask)), capacity, ['capacity', 'chunk']);
    const mixed = add(matmul(past, pastValues), matmul(own, ownValues));
    return rows(unfoldHeads(mixed, 'chunk', ['places', queries.shape[1]], config), collect);
  };
}

// The decoder's graph: one pass against cached keys and values, or several in a row.
import { entrySizeOf } from '../../contract/compute.ts';
import { cachedAttention, foldHeads, type Chunks } from '../attention.ts';
import { loop } from '../graph/loop.ts';
import { add, cast, concat, reshape, rows, toFloat } from '../graph/ops.ts';
import { input, operation, type Tensor } from '../graph/tensor.ts';
import { tokenInputs, type Llama, type Tokens } from '../llama.ts';

function chunkInputs(planes: Tensor[]): Chunks {
  return {
    planes,
    spread: input('spread', ['slots', 'chunk'], 'int32'),
    collect: input('collect', ['tokens'], 'int32'),
    positions: input('positions', ['slots', 'chunk']),
    pastPositions: input('pastPositions', ['slots', 'capacity']),
  };
}

/** `rows` has each token's entry, and then the token itself. */
function pass(network: Llama, tokens: Tokens, chunks: Chunks): { rows: Tensor; features: Tensor; planes: Tensor[] } {
  const planes: Tensor[] = [];
  const features = network.features(tokens, cachedAttention(network.config, chunks, planes));
  const ids = reshape(toFloat(tokens.ids), ['tokens', 1]);
  return { rows: concat([...planes, features, ids], entrySizeOf(network.config) + 1), features, planes };
}

export function onePass(network: Llama, planes: Tensor[]): Tensor {
  return pass(network, tokenInputs(network.config), chunkInputs(planes)).rows;
}

/** After the chunks, each slot goes on with its likeliest token for `passes` − 1 more passes, while its cache stays put. */
export function severalPasses(network: Llama, planes: Tensor[]): Tensor {
  const { config } = network;
  const [tokens, chunks] = [tokenInputs(config), chunkInputs(planes)];
  const eachSlot = input('eachSlot', ['slots'], 'int32');
  const waves = ['cos', 'sin'].map((name) => input(`later.${name}`, ['turns', 1, 'slots', config.headSize / 2]));
  const start = [
    input('none', ['earlier', entrySizeOf(config) + 1]),
    input('lasts', ['slots'], 'int32'),
    ...[tokens.ids, tokens.cos, tokens.sin],
    ...[chunks.spread, chunks.collect, chunks.positions, chunks.pastPositions, ...planes],
  ];
  const nextPositions = input('nextPositions', ['slots', 1]);

  return loop(input('passes', [], 'int64'), start, (state, turn) => {
    const [earlier, lasts, ids, cos, sin, spread, collect, positions, pastPositions, ...past] = state;
    const own = pass(network, { ids, cos, sin }, { spread, collect, positions, pastPositions, planes: past });
    const logits = network.allLogits(rows(own.features, lasts));
    const guesses = operation('ArgMax', [logits], ['slots'], { axis: 1, keepdims: 0 }, 'int64');
    const longer = (plane: Tensor, index: number): Tensor =>
      concat([plane, foldHeads(rows(own.planes[index], spread), 'chunk', config)], 'visible', 2);
    return [
      concat([earlier, own.rows], 'all', 0),
      eachSlot,
      cast(guesses, 'int32'),
      ...waves.map((wave) => operation('Gather', [wave, turn], wave.shape.slice(1))),
      reshape(eachSlot, ['slots', 1]),
      eachSlot,
      add(nextPositions, toFloat(turn)),
      concat([pastPositions, positions], 'visible'),
      ...past.map(longer),
    ];
  });
}

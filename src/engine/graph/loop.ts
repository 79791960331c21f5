import { input, operation, topologicalOrder, type Constant, type Operation, type Tensor } from './tensor.ts';

const ALWAYS: Constant = { op: 'constant', data: Uint8Array.of(1), shape: [], type: 'bool' };

/**
 * Applies `step` to `start` as often as `count` [] says, inside the graph, and gives the last value of the first tensor.
 * A named size may differ from turn to turn.
 */
export function loop(
  count: Tensor,
  start: readonly Tensor[],
  step: (state: Tensor[], turn: Tensor) => Tensor[],
): Tensor {
  const [turn, goesOn] = [input('loop.turn', [], 'int64'), input('loop.goesOn', [], 'bool')];
  const state = start.map(({ shape, type }, index) => input(`loop.${index}`, shape, type));
  const [inputs, outputs] = [
    [turn, goesOn, ...state],
    [goesOn, ...step(state, turn)],
  ];

  const inner = new Set<Tensor>(inputs);
  const operations = topologicalOrder(outputs).filter((tensor): tensor is Operation => {
    const varies = 'inputs' in tensor && tensor.inputs.some((operand) => inner.has(operand));
    if (varies) inner.add(tensor);
    return varies;
  });
  const outer = new Set([...operations.flatMap((tensor) => tensor.inputs), ...outputs].filter((x) => !inner.has(x)));
  const shape = start[0].shape.with(0, 'loop.result');
  return {
    ...operation('Loop', [count, ALWAYS, ...start, ...outer], shape, {}, start[0].type),
    body: { inputs, operations, outputs },
  };
}

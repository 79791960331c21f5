// Once a model predicts most tokens well, a few rows carry nearly all of a gradient. The others can skip the products.
import { backpropagate, expand, withGradient } from './autodiff.ts';
import { mul, reshape, rows, sum } from './ops.ts';
import { parametersBetween, type Wrapper } from './recompute.ts';
import { operation, scalar, type Tensor } from './tensor.ts';

/** The rows of `dy` whose squared norm is not under `floor` times the mean. One that is not a number is kept. */
function strongRows(dy: Tensor, floor: number, count: string): Tensor {
  const energy = reshape(sum(mul(dy, dy)), [dy.shape[0]]);
  const weak = operation(
    'Less',
    [energy, mul(operation('ReduceMean', [energy], [1]), floor)],
    energy.shape,
    {},
    'bool',
  );
  return reshape(operation('NonZero', [operation('Not', [weak])], [1, count], {}, 'int64'), [count]);
}

/**
 * For blocks in which no row reads another. Gradients pass back at the strong rows alone, which leaves out less than
 * `floor` of their energy.
 */
export function skippingWeakRows(floor: number, parameters: ReadonlySet<Tensor>): Wrapper {
  let blocks = 0;
  return (x, block) => {
    const [y, count] = [block(x), `strong.${blocks++}`];
    const own = parametersBetween(x, y, parameters);
    return withGradient(y, [x, ...own], (dy) => {
      const strong = strongRows(dy, floor, count);
      const views = new Map<Tensor, Tensor>();
      const view = (tensor: Tensor): Tensor => {
        if (!views.has(tensor)) views.set(tensor, tensor.shape[0] === x.shape[0] ? rows(tensor, strong) : tensor);
        return views.get(tensor) as Tensor;
      };
      const found = backpropagate(y, view(dy), [x, ...own], view);
      const [dx, ...others] = [x, ...own].map((source) => found.get(source) as Tensor);
      return [operation('ScatterND', [expand(scalar(0), x), reshape(strong, [count, 1]), dx], x.shape), ...others];
    });
  };
}

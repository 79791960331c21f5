// Activation checkpointing.
import { backpropagate, withGradient } from './autodiff.ts';
import { after } from './ops.ts';
import { topologicalOrder, type Tensor } from './tensor.ts';

/** Applies `block` to `x`, and decides how the gradient comes back through it. */
export type Wrapper = (x: Tensor, block: (x: Tensor) => Tensor) => Tensor;

export const plainly: Wrapper = (x, block) => block(x);

/** The parameters that lie between `x` and `y`. */
export function parametersBetween(x: Tensor, y: Tensor, parameters: ReadonlySet<Tensor>): Tensor[] {
  return topologicalOrder([y], [x]).filter((tensor) => parameters.has(tensor));
}

/** Keeps only a block's input, and runs the block again when its gradient is due. */
export function recomputing(parameters: ReadonlySet<Tensor>): Wrapper {
  return (x, block) => {
    const y = block(x);
    const own = parametersBetween(x, y, parameters);
    return withGradient(y, [x, ...own], (dy) => {
      const again = after(x, dy);
      const found = backpropagate(block(again), dy, [again, ...own]);
      return [again, ...own].map((source) => found.get(source) as Tensor);
    });
  };
}

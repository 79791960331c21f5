import { add, gemm, matmul, mul, pow, reshape, sizesOf, sub, sum, sumOfSquares, toFloat, transposed } from './ops.ts';
import {
  operation,
  scalar,
  topologicalOrder,
  type Attributes,
  type DifferentiableOp,
  type Operation,
  type Tensor,
} from './tensor.ts';

/** The gradient of each leading input of `y`, given `dy`. Later inputs are indices or frozen. */
type Rule = (dy: Tensor, node: { y: Tensor; attributes: Attributes }, ...inputs: Tensor[]) => Tensor[];

/** `x` repeated to the shape of `like`. */
export const expand = (x: Tensor, like: Tensor): Tensor => operation('Expand', [x, sizesOf(like)], like.shape);

/** Sums `gradient` over the axes along which `x` was broadcast. */
function unbroadcast(gradient: Tensor, x: Tensor): Tensor {
  const extra = gradient.shape.length - x.shape.length;
  const axes = gradient.shape.flatMap((dim, axis) => (dim === x.shape[axis - extra] ? [] : [axis]));
  return axes.length === 0 ? gradient : reshape(sum(gradient, axes), x.shape);
}

/** [indices, rows of x]. A product with it adds up repeated rows in a fixed order, which a scatter does not. */
function oneHot(indices: Tensor, x: Tensor): Tensor {
  // In floats, which every device compares.
  const count = reshape(toFloat(sizesOf(x, 0, 1)), []);
  const range = operation('Range', [scalar(0), count, scalar(1)], [x.shape[0]]);
  const column = toFloat(reshape(indices, [indices.shape[0], 1]));
  return toFloat(operation('Equal', [column, range], [indices.shape[0], x.shape[0]], {}, 'bool'));
}

const gemmRule: Rule = (dy, { attributes }, a, b, ...plus) => {
  const [transA, transB, alpha] = [attributes.transA === 1, attributes.transB === 1, Number(attributes.alpha)];
  return [
    transA ? gemm(b, dy, { transA: transB, transB: true, alpha }) : gemm(dy, b, { transB: !transB, alpha }),
    transB ? gemm(dy, a, { transA: true, transB: transA, alpha }) : gemm(a, dy, { transA: !transA, alpha }),
    ...plus.map((addend) => unbroadcast(dy, addend)),
  ];
};

const siluRule: Rule = (dy, { y }, x) => {
  const sigmoid = operation('Sigmoid', [x]);
  return [mul(dy, add(sigmoid, sub(y, mul(y, sigmoid))))];
};

const rmsNormRule: Rule = (dy, { attributes }, x, weight) => {
  const width = Number(x.shape.at(-1));
  const inverse = pow(add(mul(sumOfSquares(x), 1 / width), Number(attributes.epsilon)), -0.5);
  const scaled = mul(dy, weight);
  const along = mul(sum(mul(scaled, x)), mul(mul(inverse, inverse), 1 / width));
  return [mul(sub(scaled, mul(x, along)), inverse)];
};

export const RULES: Record<DifferentiableOp, Rule> = {
  Add: (dy, _, a, b) => [unbroadcast(dy, a), unbroadcast(dy, b)],
  Sub: (dy, _, a, b) => [unbroadcast(dy, a), mul(unbroadcast(dy, b), -1)],
  Mul: (dy, _, a, b) => [unbroadcast(mul(dy, b), a), unbroadcast(mul(dy, a), b)],
  Exp: (dy, { y }) => [mul(dy, y)],
  Relu: (dy, { y }) => [mul(dy, operation('Sign', [y]))],
  QuickGelu: siluRule,
  Gemm: gemmRule,
  MatMul: (dy, _, a, b) => [matmul(dy, transposed(b)), matmul(transposed(a), dy)],
  Reshape: (dy, _, x) => [reshape(dy, x.shape)],
  // Only swaps are built, and a swap undoes itself.
  Transpose: (dy, { attributes }, x) => [operation('Transpose', [dy], x.shape, attributes)],
  Gather: (dy, _, x, indices) => [gemm(oneHot(indices, x), dy, { transA: true })],
  GatherElements: (dy, { attributes }, x, columns) => [
    operation('ScatterElements', [expand(scalar(0), x), columns, dy], x.shape, attributes),
  ],
  ReduceSum: (dy, _, x) => [expand(dy, x)],
  Softmax: (dy, { y }) => [mul(y, sub(dy, sum(mul(dy, y))))],
  RMSNormalization: rmsNormRule,
  RotaryEmbedding: (dy, { attributes }, x, cos, sin) => [
    operation('RotaryEmbedding', [dy, cos, mul(sin, -1)], x.shape, attributes),
  ],
};

/** `y`, with a gradient for each of `operands` that `rule` gives, in place of what its own operations would. */
export function withGradient(y: Tensor, operands: readonly Tensor[], rule: (dy: Tensor) => Tensor[]): Tensor {
  return { ...operation('Identity', [y]), fused: { operands, rule } };
}

/** Sizes do not vary with values. */
const operandsOf = (node: Operation): readonly Tensor[] =>
  node.op === 'Shape' ? [] : (node.fused?.operands ?? node.inputs);

/** Reverse mode: the gradient of the sum of `loss` for each of `parameters`. Branches that none needs are never run. */
export function gradients(loss: Tensor, parameters: readonly Tensor[]): Tensor[] {
  const found = backpropagate(loss, expand(scalar(1), loss), parameters);
  return parameters.map((parameter) => found.get(parameter) ?? expand(scalar(0), parameter));
}

/** Carries `dy` from `y` back to `sources`. The rules see each forward tensor through `view`. */
export function backpropagate(
  y: Tensor,
  dy: Tensor,
  sources: readonly Tensor[],
  view: (tensor: Tensor) => Tensor = (tensor) => tensor,
): ReadonlyMap<Tensor, Tensor> {
  const needed = new Set(sources);
  const path = topologicalOrder([y], sources).filter((tensor): tensor is Operation => {
    const depends = 'inputs' in tensor && operandsOf(tensor).some((operand) => needed.has(operand));
    if (depends) needed.add(tensor);
    return depends;
  });

  const found = new Map([[y, dy]]);
  for (const node of path.reverse()) {
    const gradient = found.get(node);
    if (!gradient) continue;
    const rule = node.fused?.rule ?? (RULES as Partial<Record<string, Rule>>)[node.op];
    const parts = rule?.(gradient, { y: view(node), attributes: node.attributes }, ...node.inputs.map(view)) ?? [];
    operandsOf(node).forEach((operand, index) => {
      if (!needed.has(operand)) return;
      const [part, earlier] = [parts.at(index), found.get(operand)];
      if (!part) throw new Error(`${node.op} has no gradient for its input ${index}`);
      const isFreshProduct = node.op === 'Gemm' && index < 2 && part.op === 'Gemm';
      if (!earlier) found.set(operand, part);
      else found.set(operand, isFreshProduct ? { ...part, inputs: [...part.inputs, earlier] } : add(earlier, part));
    });
  }
  return found;
}

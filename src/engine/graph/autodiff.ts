import { add, exp, gemm, matmul, mul, pow, reshape, sub, sum, toFloat, transposed } from './ops.ts';
import {
  integers,
  operation,
  scalar,
  topologicalOrder,
  type DifferentiableOp,
  type Operation,
  type Tensor,
} from './tensor.ts';

/** The gradient of each leading input of `y`, given `dy`. Later inputs are indices or frozen. */
type Rule = (dy: Tensor, y: Operation, ...inputs: Tensor[]) => Tensor[];

const shapeOf = (x: Tensor): Tensor => operation('Shape', [x], [x.shape.length], {}, 'int64');
const expand = (x: Tensor, like: Tensor): Tensor => operation('Expand', [x, shapeOf(like)], like.shape);

/** Sums `gradient` over the axes along which `x` was broadcast. */
function unbroadcast(gradient: Tensor, x: Tensor): Tensor {
  const extra = gradient.shape.length - x.shape.length;
  const axes = gradient.shape.flatMap((dim, axis) => (dim === x.shape[axis - extra] ? [] : [axis]));
  return axes.length === 0 ? gradient : reshape(sum(gradient, axes), x.shape);
}

/** [indices, rows of x]. A product with it adds up repeated rows in a fixed order, which a scatter does not. */
function oneHot(indices: Tensor, x: Tensor): Tensor {
  const count = operation('Gather', [shapeOf(x), integers(0)], []);
  const range = operation('Range', [integers(0), count, integers(1)], [x.shape[0]]);
  const column = operation('Cast', [reshape(indices, [indices.shape[0], 1])], undefined, { to: 7 }, 'int64');
  return toFloat(operation('Equal', [column, range], [indices.shape[0], x.shape[0]], {}, 'bool'));
}

const gemmRule: Rule = (dy, y, a, b, ...plus) => {
  const [transA, transB, alpha] = [y.attributes.transA === 1, y.attributes.transB === 1, Number(y.attributes.alpha)];
  return [
    transA ? gemm(b, dy, { transA: transB, transB: true, alpha }) : gemm(dy, b, { transB: !transB, alpha }),
    transB ? gemm(dy, a, { transA: true, transB: transA, alpha }) : gemm(a, dy, { transA: !transA, alpha }),
    ...plus.map((addend) => unbroadcast(dy, addend)),
  ];
};

const siluRule: Rule = (dy, y, x) => {
  const sigmoid = operation('Sigmoid', [x]);
  return [mul(dy, add(sigmoid, sub(y, mul(y, sigmoid))))];
};

const rmsNormRule: Rule = (dy, y, x, weight) => {
  const width = Number(x.shape.at(-1));
  const squares = operation('ReduceSumSquare', [x, integers([-1])], x.shape.with(-1, 1));
  const inverse = pow(add(mul(squares, 1 / width), Number(y.attributes.epsilon)), -0.5);
  const scaled = mul(dy, weight);
  const along = mul(sum(mul(scaled, x)), mul(mul(inverse, inverse), 1 / width));
  return [mul(sub(scaled, mul(x, along)), inverse)];
};

export const RULES: Record<DifferentiableOp, Rule> = {
  Add: (dy, _, a, b) => [unbroadcast(dy, a), unbroadcast(dy, b)],
  Sub: (dy, _, a, b) => [unbroadcast(dy, a), mul(unbroadcast(dy, b), -1)],
  Mul: (dy, _, a, b) => [unbroadcast(mul(dy, b), a), unbroadcast(mul(dy, a), b)],
  Exp: (dy, y) => [mul(dy, y)],
  Relu: (dy, y) => [mul(dy, operation('Sign', [y]))],
  QuickGelu: siluRule,
  Gemm: gemmRule,
  MatMul: (dy, _, a, b) => [matmul(dy, transposed(b)), matmul(transposed(a), dy)],
  Reshape: (dy, _, x) => [reshape(dy, x.shape)],
  // Only swaps are built, and a swap undoes itself.
  Transpose: (dy, y, x) => [operation('Transpose', [dy], x.shape, y.attributes)],
  Gather: (dy, _, x, indices) => [gemm(oneHot(indices, x), dy, { transA: true })],
  GatherElements: (dy, y, x, columns) => [
    operation('ScatterElements', [expand(scalar(0), x), columns, dy], x.shape, y.attributes),
  ],
  ReduceSum: (dy, _, x) => [expand(dy, x)],
  Softmax: (dy, y) => [mul(y, sub(dy, sum(mul(dy, y))))],
  LogSoftmax: (dy, y) => [sub(dy, mul(exp(y), sum(dy)))],
  RMSNormalization: rmsNormRule,
  RotaryEmbedding: (dy, y, x, cos, sin) => [
    operation('RotaryEmbedding', [dy, cos, mul(sin, -1)], x.shape, y.attributes),
  ],
};

/** Reverse mode: the gradient of the sum of `loss` for each of `parameters`. Branches that none needs are never run. */
export function gradients(loss: Tensor, parameters: readonly Tensor[]): Tensor[] {
  const needed = new Set(parameters);
  const path = topologicalOrder([loss]).filter((tensor): tensor is Operation => {
    const depends = 'inputs' in tensor && tensor.inputs.some((operand) => needed.has(operand));
    if (depends) needed.add(tensor);
    return depends;
  });

  const found = new Map<Tensor, Tensor>([[loss, expand(scalar(1), loss)]]);
  const gradientOf = (tensor: Tensor): Tensor => found.get(tensor) ?? expand(scalar(0), tensor);
  for (const node of path.reverse()) {
    const parts = (RULES as Partial<Record<string, Rule>>)[node.op]?.(gradientOf(node), node, ...node.inputs) ?? [];
    node.inputs.forEach((operand, index) => {
      if (!needed.has(operand)) return;
      const [part, earlier] = [parts.at(index), found.get(operand)];
      if (!part) throw new Error(`${node.op} has no gradient for its input ${index}`);
      const isFreshProduct = node.op === 'Gemm' && index < 2 && part.op === 'Gemm';
      if (!earlier) found.set(operand, part);
      else found.set(operand, isFreshProduct ? { ...part, inputs: [...part.inputs, earlier] } : add(earlier, part));
    });
  }
  return parameters.map(gradientOf);
}

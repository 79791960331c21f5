import { ONNX_TYPES } from './onnx.ts';
import { integers, operation, scalar, type DataType, type Dim, type Shape, type Tensor } from './tensor.ts';

function broadcast(left: Shape, right: Shape): Shape {
  const rank = Math.max(left.length, right.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [a, b] = [left[axis - rank + left.length] ?? 1, right[axis - rank + right.length] ?? 1];
    if (a !== b && a !== 1 && b !== 1) throw new Error(`Cannot broadcast [${left.join()}] with [${right.join()}]`);
    return a === 1 ? b : a;
  });
}

function binary(op: 'Add' | 'Sub' | 'Mul' | 'Pow'): (left: Tensor, right: Tensor | number) => Tensor {
  return (left, right) => {
    const operand = typeof right === 'number' ? scalar(right) : right;
    return operation(op, [left, operand], broadcast(left.shape, operand.shape));
  };
}

export const add = binary('Add');
export const sub = binary('Sub');
export const mul = binary('Mul');
export const pow = binary('Pow');

export const exp = (x: Tensor): Tensor => operation('Exp', [x]);
export const relu = (x: Tensor): Tensor => operation('Relu', [x]);
export const silu = (x: Tensor): Tensor => operation('QuickGelu', [x], x.shape, { alpha: 1 });
export const softmax = (x: Tensor): Tensor => operation('Softmax', [x]);
export const summed = (parts: readonly Tensor[]): Tensor => parts.reduce((earlier, part) => add(earlier, part));

export function cast(x: Tensor, type: DataType): Tensor {
  return x.type === type ? x : operation('Cast', [x], x.shape, { to: ONNX_TYPES[type] }, type);
}

export const toFloat = (x: Tensor): Tensor => cast(x, 'float32');

/** The sizes of the axes from `start` up to `end`. */
export function sizesOf(x: Tensor, start = 0, end = x.shape.length): Tensor {
  return operation('Shape', [x], [end - start], { start, end }, 'int64');
}

/**
 * `x` itself, at no cost, but only once `other` is computed. The runtime can then neither start on what follows earlier,
 * nor take it for the same work done before. `other` has a named size, and no fewer axes. A size of 0 keeps its axis.
 */
export function after(x: Tensor, other: Tensor): Tensor {
  const sizes = sizesOf(other, 0, x.shape.length);
  return operation('Reshape', [x, operation('Mul', [sizes, integers(0)])]);
}

export interface GemmOptions {
  transA?: boolean;
  transB?: boolean;
  alpha?: number;
  /** Added inside the product's kernel, which saves a pass over the result. */
  plus?: Tensor;
}

/** alpha · a · b + plus, for matrices. */
export function gemm(a: Tensor, b: Tensor, { transA = false, transB = false, alpha = 1, plus }: GemmOptions): Tensor {
  const shape = [a.shape[transA ? 1 : 0], b.shape[transB ? 0 : 1]];
  return operation('Gemm', plus ? [a, b, plus] : [a, b], shape, { transA: +transA, transB: +transB, alpha });
}

/** x [rows, in] through a weight stored as [out, in]. */
export function linear(x: Tensor, weight: Tensor, plus?: Tensor): Tensor {
  return gemm(x, weight, { transB: true, plus });
}

/** [..., m, k] · [..., k, n], with equal leading sizes. */
export function matmul(a: Tensor, b: Tensor): Tensor {
  return operation('MatMul', [a, b], [...a.shape.slice(0, -1), b.shape[b.shape.length - 1]]);
}

/** A named size either keeps its axis or is inferred; at most one may be inferred. */
export function reshape(x: Tensor, shape: Shape): Tensor {
  const sizes = shape.map((dim, axis) => (typeof dim === 'number' ? dim : x.shape[axis] === dim ? 0 : -1));
  return operation('Reshape', [x, integers(sizes)], shape);
}

export function swapAxes(x: Tensor, first: number, second: number): Tensor {
  const perm = x.shape.map((_, axis) => axis);
  const [i, j] = [first, second].map((axis) => (axis + perm.length) % perm.length);
  [perm[i], perm[j]] = [j, i];
  const shape = perm.map((axis) => x.shape[axis]);
  return operation('Transpose', [x], shape, { perm });
}

export const transposed = (x: Tensor): Tensor => swapAxes(x, -1, -2);

/** Rows of a matrix: x [rows, width] at indices [...] gives [..., width]. */
export function rows(x: Tensor, indices: Tensor): Tensor {
  return operation('Gather', [x, indices], [...indices.shape, x.shape[1]]);
}

/** One entry of each row: x [rows, width] at columns [rows, 1] gives [rows, 1]. */
export function pick(x: Tensor, columns: Tensor): Tensor {
  return operation('GatherElements', [x, columns], columns.shape, { axis: 1 });
}

/** Sums over `axes`, the last by default, which stay with size 1. */
export function sum(x: Tensor, axes: readonly number[] = [x.shape.length - 1]): Tensor {
  const shape = x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim));
  return operation('ReduceSum', [x, integers(axes)], shape);
}

/** Over the last axis, which stays with size 1. The runtime misreads the axis −1 of a tensor with no rows. */
function ofEachRow(op: 'ReduceMax' | 'ReduceSumSquare'): (x: Tensor) => Tensor {
  return (x) => operation(op, [x, integers([x.shape.length - 1])], x.shape.with(-1, 1));
}

export const largest = ofEachRow('ReduceMax');
export const sumOfSquares = ofEachRow('ReduceSumSquare');

export function total(x: Tensor): Tensor {
  return reshape(sum(x, [...x.shape.keys()]), [1]);
}

/** Joins along an axis, the last by default, whose size becomes `size`. */
export function concat(parts: readonly Tensor[], size: Dim, axis = -1): Tensor {
  return operation('Concat', parts, parts[0].shape.with(axis, size), { axis });
}

/** The `size` entries of an axis from `start` [1] to `end` [1]. Either left out is the axis's own. */
export function slice(x: Tensor, axis: number, size: Dim, { start, end }: { start?: Tensor; end?: Tensor }): Tensor {
  const bounds = [start ?? integers([0]), end ?? integers([2 ** 31]), integers([axis])];
  return operation('Slice', [x, ...bounds], x.shape.with(axis, size));
}

/** Lengthens an axis to `size` with zeros: as many before and after it as `counts` [2] says. */
export function pad(x: Tensor, axis: number, size: Dim, counts: Tensor): Tensor {
  return operation('Pad', [x, counts, scalar(0), integers([axis])], x.shape.with(axis, size));
}

/** `weight` is frozen: it gets no gradient. */
export function rmsNorm(x: Tensor, weight: Tensor, epsilon: number): Tensor {
  return operation('RMSNormalization', [x, weight], x.shape, { epsilon });
}

/** Rotates each head's two halves: x [1, tokens, heads · size] by cos and sin [1, tokens, size / 2]. */
export function rotate(x: Tensor, cos: Tensor, sin: Tensor, heads: number): Tensor {
  return operation('RotaryEmbedding', [x, cos, sin], x.shape, { num_heads: heads });
}

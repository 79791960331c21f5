/** A size, or the name of one that is known only when the graph runs. Equal names mean equal sizes. */
export type Dim = number | string;
export type Shape = readonly Dim[];
export type DataType = 'float32' | 'float16' | 'bfloat16' | 'uint8' | 'int32' | 'int64' | 'bool';

/** ONNX operators that have a gradient rule. */
export type DifferentiableOp =
  | 'Add'
  | 'Sub'
  | 'Mul'
  | 'Exp'
  | 'Relu'
  | 'QuickGelu'
  | 'Gemm'
  | 'MatMul'
  | 'Reshape'
  | 'Transpose'
  | 'Gather'
  | 'GatherElements'
  | 'ReduceSum'
  | 'Softmax'
  | 'RMSNormalization'
  | 'RotaryEmbedding';

/** Operators that only decoding, frozen weights and the gradient rules themselves use. */
export type PlainOp =
  | 'Abs'
  | 'ArgMax'
  | 'Cast'
  | 'Concat'
  | 'DequantizeLinear'
  | 'Equal'
  | 'Expand'
  | 'Identity'
  | 'Less'
  | 'Log'
  | 'Loop'
  | 'NonZero'
  | 'Not'
  | 'Pad'
  | 'Pow'
  | 'Range'
  | 'ReduceMax'
  | 'ReduceMean'
  | 'ReduceSumSquare'
  | 'ScatterElements'
  | 'ScatterND'
  | 'Shape'
  | 'Sigmoid'
  | 'Sign'
  | 'Slice';

/** Where a tensor's bytes lie in a file. */
export interface FileRange {
  path: string;
  offset: number;
  length: number;
}

export type Attributes = Readonly<Record<string, number | readonly number[]>>;

interface Typed {
  readonly shape: Shape;
  readonly type: DataType;
}

export interface Operation extends Typed {
  readonly op: DifferentiableOp | PlainOp;
  readonly inputs: readonly Tensor[];
  readonly attributes: Attributes;
  /** Set on the result of several operations that are differentiated as one. */
  readonly fused?: { operands: readonly Tensor[]; rule: (dy: Tensor) => Tensor[] };
  /** A loop's. Its `inputs` then end with what the body reads from outside. */
  readonly body?: { inputs: readonly Input[]; operations: readonly Operation[]; outputs: readonly Tensor[] };
}

export interface Input extends Typed {
  readonly op: 'input';
  readonly name: string;
}

export interface Constant extends Typed {
  readonly op: 'constant';
  readonly data: Float32Array | BigInt64Array | Uint8Array | FileRange;
}

/** A function of constants that is computed once, on the CPU, and then shared by every program of a device. */
export interface Held extends Typed {
  readonly op: 'held';
  readonly source: Tensor;
}

/** A node of an expression graph. Building one computes nothing. */
export type Tensor = Operation | Input | Constant | Held;

export function held(source: Tensor): Held {
  return { op: 'held', source, shape: source.shape, type: source.type };
}

export function input(name: string, shape: Shape, type: DataType = 'float32'): Input {
  return { op: 'input', name, shape, type };
}

const literals = new Map<string, Constant>();

/** Equal literals are one node: the runtime's start-up time grows with the number of constants. */
function literal(constant: Constant & { data: Float32Array | BigInt64Array }): Constant {
  const key = `${constant.type} ${constant.shape.join()} ${constant.data.join()}`;
  if (!literals.has(key)) literals.set(key, constant);
  return literals.get(key) ?? constant;
}

export function scalar(value: number): Constant {
  return literal({ op: 'constant', data: Float32Array.of(value), shape: [], type: 'float32' });
}

export function floats(values: readonly number[]): Constant {
  return literal({ op: 'constant', data: Float32Array.from(values), shape: [values.length], type: 'float32' });
}

export function integers(values: number | readonly number[]): Constant {
  const shape = typeof values === 'number' ? [] : [values.length];
  return literal({ op: 'constant', data: BigInt64Array.from([values].flat(), BigInt), shape, type: 'int64' });
}

export function operation(
  op: Operation['op'],
  inputs: readonly Tensor[],
  shape: Shape = inputs[0].shape,
  attributes: Attributes = {},
  type: DataType = inputs[0].type,
): Operation {
  return { op, inputs, attributes, shape, type };
}

/** Every tensor after `given` that `roots` depend on, each after its inputs. Iterative, as a deep model overflows the stack. */
export function topologicalOrder(roots: readonly Tensor[], given: readonly Tensor[] = []): Tensor[] {
  const order = new Set(given);
  const stack = roots.toReversed();
  while (stack.length > 0) {
    const tensor = stack[stack.length - 1];
    const missing = 'inputs' in tensor ? tensor.inputs.find((operand) => !order.has(operand)) : undefined;
    if (missing) stack.push(missing);
    else order.add(stack.pop() ?? tensor);
  }
  return [...order].slice(new Set(given).size);
}

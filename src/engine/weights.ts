// The frozen weights, in the precision and the place that a plan gives them.
import type { Plan } from '../contract/compute.ts';
import { withGradient } from './graph/autodiff.ts';
import { add, after, cast, gemm, largest, linear, mul, pow, reshape, sumOfSquares, toFloat } from './graph/ops.ts';
import { held, operation, type Constant, type FileRange, type Tensor } from './graph/tensor.ts';
import type { StoredTensors } from './safetensors.ts';

/** The byte that stands for 0. WebGPU's buffers have no signed bytes. */
const ZERO = 128;
/** A row of this norm times weights of norm under 1,000 stays within float16, in every partial sum. */
const HALF_NORM = 64;

/** x [rows, in] times a weight [out, in], or with `back` a gradient [rows, out] times the same. */
type Product = (x: Tensor, back: boolean) => Tensor;

/** Each row is scaled into float16's range by itself, so nothing overflows or vanishes, and no row affects another. */
function inHalf(x: Tensor, product: (x: Tensor) => Tensor): Tensor {
  const scale = pow(mul(add(sumOfSquares(x), 1e-30), HALF_NORM ** -2), -0.5);
  return mul(toFloat(product(cast(mul(x, scale), 'float16'))), pow(scale, -1));
}

function rowsOf(tensor: Constant, [start, end]: readonly [number, number]): Constant {
  const { path, offset, length } = tensor.data as FileRange;
  const rowBytes = length / Number(tensor.shape[0]);
  const data = { path, offset: offset + start * rowBytes, length: (end - start) * rowBytes };
  return { ...tensor, data, shape: tensor.shape.with(0, end - start) };
}

export class FrozenWeights {
  /** One node for each weight, so that there is one copy however often it is used. */
  private readonly widened = new Map<string, Tensor>();
  private readonly products = new Map<string, Product>();

  constructor(
    private readonly tensors: StoredTensors,
    private readonly plan: Pick<Plan, 'device' | 'precision'>,
  ) {}

  shapeOf(name: string): Tensor['shape'] | undefined {
    return this.tensors.get(name)?.shape;
  }

  /** As it lies in its file. */
  stored(name: string): Constant {
    const tensor = this.tensors.get(name);
    if (!tensor) throw new Error(`No weight is named ${name}`);
    return tensor;
  }

  /** A norm's weight or a bias, in float32. */
  vector(name: string): Tensor {
    return remembered(this.widened, name, () => toFloat(this.stored(name)));
  }

  /** x [rows, in] through the matrix `name` [out, in], or through the rows of it in `range`. */
  linear(x: Tensor, name: string, { bias, range }: { bias?: Tensor; range?: readonly [number, number] }): Tensor {
    const key = `${name} ${range?.join()}`;
    const stored = range ? rowsOf(this.stored(name), range) : this.stored(name);
    if (this.plan.precision === 'float32') {
      const weight = remembered(this.widened, key, () => this.placed(toFloat(stored)));
      return linear(x, weight, bias);
    }
    const product = remembered(this.products, key, () => this.compact(stored));
    const y = withGradient(product(x, false), [x], (dy) => [product(dy, true)]);
    return bias ? add(y, bias) : y;
  }

  /** A matrix is widened for one product at a time, and only once that product's other operand is there. */
  private compact(stored: Constant): Product {
    const type = this.plan.device.half ? 'float16' : 'float32';
    let weightFor: (x: Tensor) => Tensor;
    if (this.plan.precision === 'float16') {
      const halves = this.placed(cast(stored, 'float16'));
      weightFor = (x) => (type === 'float16' ? halves : toFloat(after(halves, x)));
    } else {
      const [count] = stored.shape;
      const full = toFloat(stored);
      const step = mul(add(largest(operation('Abs', [full])), 1e-30), 1 / 127);
      const bytes = held(cast(add(mul(full, pow(step, -1)), ZERO + 0.5), 'uint8'));
      const steps = held(cast(reshape(step, [count]), type));
      const data = new Uint8Array(Number(count)).fill(ZERO);
      const zeros: Constant = { op: 'constant', data, shape: [count], type: 'uint8' };
      weightFor = (x) => operation('DequantizeLinear', [bytes, after(steps, x), zeros], bytes.shape, { axis: 0 }, type);
    }
    return (x, back) => {
      const times = (rows: Tensor): Tensor => gemm(rows, weightFor(rows), { transB: !back });
      return type === 'float16' ? inHalf(x, times) : times(x);
    };
  }

  /** Left to itself the runtime converts a weight as a session starts: CUDA needs that, and the CPU packs float32 so. */
  private placed(weight: Tensor): Tensor {
    const { device, precision } = this.plan;
    const isPacked = device.provider === 'cpu' && precision === 'float32';
    return isPacked || device.provider === 'cuda' ? weight : held(weight);
  }
}

function remembered<Value>(known: Map<string, Value>, key: string, create: () => Value): Value {
  const value = known.get(key) ?? create();
  known.set(key, value);
  return value;
}

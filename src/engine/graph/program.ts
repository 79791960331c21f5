import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ort from 'onnxruntime-node';
import type { Provider } from '../../contract/compute.ts';
import { threadCount } from '../threads.ts';
import { LOOK_UP_NODES, toOnnx, type OnnxModel } from './onnx.ts';
import { input, type Held, type Input, type Tensor } from './tensor.ts';

/** A tensor in a WebGPU buffer, which lasts until its `dispose`. */
export type Resident = ort.Tensor;
export type Feeds = Readonly<Record<string, Float32Array | Int32Array | BigInt64Array | Resident>>;
export type Sizes = Readonly<Record<string, number>>;

export interface Program<Output extends string, Value = Float32Array> {
  /** Runs the graph. `sizes` gives the named sizes of its inputs. Inputs are read in place; outputs are copies. */
  (feeds: Feeds, sizes: Sizes): Promise<Record<Output, Value>>;
  /** Frees the weights and the working memory, which stays as large as the largest call needed. A later call compiles again. */
  release(): Promise<void>;
}

interface Target {
  /** About the number of weights that a row passes through. */
  work?: number;
  provider?: Provider;
}

/** Below this many multiply-adds a token, handing work to other threads costs more than it saves. */
const THREADED_WORK = 1_000_000;

const WEBGPU = { name: 'webgpu', enableMatmulFp32Accumulation: true, forceCpuNodeNames: LOOK_UP_NODES } as const;

interface Opened {
  session: ort.InferenceSession;
  inputs: Input[];
  weights: Record<string, ort.Tensor>;
}

function sessionOf(
  { bytes, weightsFolder }: OnnxModel,
  { work = 0, provider = 'cpu' }: Target,
  options: ort.InferenceSession.SessionOptions,
): Promise<ort.InferenceSession> {
  return ort.InferenceSession.create(bytes, {
    executionProviders: [provider === 'webgpu' ? WEBGPU : provider],
    intraOpNumThreads: work < THREADED_WORK ? 1 : threadCount(),
    // Shapes change on every call, so a memory plan is never reused.
    enableMemPattern: false,
    logSeverityLevel: 3,
    extra: {
      session: {
        model_external_initializers_file_folder_path: weightsFolder,
        // Packing takes a copy of a weight for each use. Without it, the order of sums depends on the thread count.
        disable_prepacking: '0',
        // CUDA's arena grows by doubling, so weights that went through it could take twice their size.
        use_device_allocator_for_initializers: provider === 'cuda' ? '1' : '0',
        // Idle threads of one session must not spin while another session, or JavaScript, works.
        force_spinning_stop: '1',
        // Gradients of confident predictions underflow, and denormal arithmetic is many times slower.
        set_denormal_as_zero: '1',
      },
    },
    ...options,
  });
}

async function open(
  outputs: Record<string, Tensor>,
  target: Target,
  options: ort.InferenceSession.SessionOptions,
): Promise<Opened> {
  // An input cannot stay on a CUDA device, so there each session loads its own copy of what the others share.
  const folder = target.provider === 'cuda' ? realpathSync(mkdtempSync(join(tmpdir(), 'multi2-weights-'))) : undefined;
  try {
    const model = toOnnx(outputs, folder);
    const weights: Opened['weights'] = {};
    for (const [name, tensor] of model.held) {
      if (folder) writeFileSync(join(folder, name), (await evaluate(tensor)).data as Uint8Array);
      else weights[name] = await shared(tensor, target.provider);
    }
    return { session: await sessionOf(model, target, options), inputs: model.inputs, weights };
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

function programOf<Output extends string, Value>(
  build: () => Record<Output, Tensor>,
  target: Target,
  options: ort.InferenceSession.SessionOptions,
  valueOf: (tensor: ort.Tensor) => Value,
): Program<Output, Value> {
  let opened: Promise<Opened> | undefined;

  async function run(feeds: Feeds, sizes: Sizes): Promise<Record<Output, Value>> {
    const { session, inputs, weights } = await (opened ??= open(build(), target, options));
    const tensors = inputs.map(({ name, shape }) => {
      const [feed, dims] = [feeds[name], shape.map((dim) => (typeof dim === 'number' ? dim : sizes[dim]))];
      return [name, 'dims' in feed ? feed : new ort.Tensor(feed as Float32Array, dims)] as const;
    });
    const results = Object.entries(await session.run({ ...weights, ...Object.fromEntries(tensors) }));
    return Object.fromEntries(results.map(([name, tensor]) => [name, valueOf(tensor)])) as Record<Output, Value>;
  }

  async function release(): Promise<void> {
    await (await opened)?.session.release();
    opened = undefined;
  }
  return Object.assign(run, { release });
}

/** Compiles on first use. */
export function compile<Output extends string>(
  build: () => Record<Output, Tensor>,
  target: Target = {},
): Program<Output> {
  return programOf(build, target, {}, ({ data }) => data as Float32Array);
}

/** A WebGPU program whose outputs stay on the device. */
export function compileResident<Output extends string>(build: () => Record<Output, Tensor>): Program<Output, Resident> {
  return programOf(build, { provider: 'webgpu' }, { preferredOutputLocation: 'gpu-buffer' }, (tensor) => tensor);
}

/** One for each type and rank. They are never released, since a buffer belongs to the session that made it. */
const uploaders = new Map<string, Program<'copy', Resident>>();

async function upload(tensor: ort.Tensor): Promise<Resident> {
  const shape = tensor.dims.map((_, axis) => `size.${axis}`);
  const key = `${tensor.type} ${shape.length}`;
  const uploader =
    uploaders.get(key) ?? compileResident(() => ({ copy: input('x', shape, tensor.type as Tensor['type']) }));
  uploaders.set(key, uploader);
  return (await uploader({ x: tensor }, {})).copy;
}

export function uploadFloats(values: Float32Array, shape: readonly number[]): Promise<Resident> {
  return upload(new ort.Tensor(values, shape));
}

async function evaluate({ source }: Held): Promise<ort.Tensor> {
  const once = { graphOptimizationLevel: 'disabled', enableCpuMemArena: false } as const;
  const program = programOf(
    () => ({ value: source }),
    { work: Infinity },
    once,
    (tensor) => tensor,
  );
  const { value } = await program({}, {});
  await program.release();
  if (value.type !== 'float16') return value;
  // The runtime gives a Float16Array, and takes one for empty (onnxruntime#32323), so it gets the same bytes as integers.
  const { buffer, byteOffset, length } = value.data as Uint16Array;
  return Object.defineProperty(value, 'data', { value: new Uint16Array(buffer, byteOffset, length) });
}

const values = new WeakMap<Held, Promise<ort.Tensor>>();

function shared(tensor: Held, provider?: Provider): Promise<ort.Tensor> {
  const value = values.get(tensor) ?? (provider === 'webgpu' ? evaluate(tensor).then(upload) : evaluate(tensor));
  values.set(tensor, value);
  return value;
}

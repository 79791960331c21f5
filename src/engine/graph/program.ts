import ort from 'onnxruntime-node';
import { threadCount } from '../threads.ts';
import { toOnnx } from './onnx.ts';
import type { Input, Tensor } from './tensor.ts';

export type Feeds = Readonly<Record<string, Float32Array | Int32Array | BigInt64Array>>;
export type Sizes = Readonly<Record<string, number>>;

export interface Program<Output extends string> {
  /** Runs the graph. `sizes` gives the named sizes of its inputs. Inputs are read in place; outputs are copies. */
  (feeds: Feeds, sizes: Sizes): Promise<Record<Output, Float32Array>>;
  /** Frees the weights and the working memory, which stays as large as the largest call needed. A later call compiles again. */
  release(): Promise<void>;
}

/** Below this many multiply-adds a token, handing work to other threads costs more than it saves. */
const THREADED_WORK = 1_000_000;

/** Compiles on first use. `work` is about the number of weights that a row passes through. */
export function compile<Output extends string>(build: () => Record<Output, Tensor>, work = 0): Program<Output> {
  const open = async (): Promise<{ session: ort.InferenceSession; inputs: Input[] }> => {
    const { bytes, inputs, weightsFolder } = toOnnx(build());
    const session = await ort.InferenceSession.create(bytes, {
      intraOpNumThreads: work < THREADED_WORK ? 1 : threadCount(),
      // Shapes change on every call, so a memory plan is never reused.
      enableMemPattern: false,
      logSeverityLevel: 3,
      extra: {
        session: {
          model_external_initializers_file_folder_path: weightsFolder,
          // Packing takes a copy of a weight for each use. Without it, the order of sums depends on the thread count.
          disable_prepacking: '0',
          // Idle threads of one session must not spin while another session, or JavaScript, works.
          force_spinning_stop: '1',
          // Gradients of confident predictions underflow, and denormal arithmetic is many times slower.
          set_denormal_as_zero: '1',
        },
      },
    });
    return { session, inputs };
  };
  let opened: ReturnType<typeof open> | undefined;

  async function run(feeds: Feeds, sizes: Sizes): Promise<Record<Output, Float32Array>> {
    const { session, inputs } = await (opened ??= open());
    const tensors = inputs.map(({ name, shape }) => {
      const dims = shape.map((dim) => (typeof dim === 'number' ? dim : sizes[dim]));
      return [name, new ort.Tensor(feeds[name] as Float32Array, dims)] as const;
    });
    const results = Object.entries(await session.run(Object.fromEntries(tensors)));
    return Object.fromEntries(results.map(([name, { data }]) => [name, data])) as Record<Output, Float32Array>;
  }

  async function release(): Promise<void> {
    await (await opened)?.session.release();
    opened = undefined;
  }
  return Object.assign(run, { release });
}

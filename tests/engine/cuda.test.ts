// What can be known of the CUDA graphs with no GPU: the CPU runs them.
import { TensorProto_DataType as OnnxType, type GraphProto } from 'onnx-buf';
import { expect, it } from 'vitest';
import { PRECISIONS } from '../../src/contract/compute.ts';
import { Decoder } from '../../src/engine/decoding/decoder.ts';
import { Trainer } from '../../src/engine/trainer.ts';
import published from './fixtures/cuda-kernels.json' with { type: 'json' };
import { deviceOf, GREEDY, openFixture } from './helpers.ts';
import { watchSessions } from './sessions.ts';

const OPSET = 23;
const sessions = watchSessions({ cudaOnCpu: true });
const device = deviceOf('cuda', true);

interface Kernel {
  since: number;
  until: number | null;
  inputs: string[];
  output: string;
  types: Partial<Record<string, string>>;
}

/** Each node that CUDA has no kernel for, as its operator and types. */
function unsupported(graph: GraphProto, outer = new Map<string, string>()): string[] {
  const types = new Map(outer);
  for (const { name, dataType } of graph.initializer) types.set(name, OnnxType[dataType].toLowerCase());
  for (const { name, type } of [...graph.input, ...graph.valueInfo, ...graph.output]) {
    if (type?.value.case === 'tensorType') types.set(name, OnnxType[type.value.value.elemType].toLowerCase());
  }
  return graph.node.flatMap(({ opType, input, output, attribute }) => {
    const kernel = (published.kernels as Partial<Record<string, Kernel>>)[opType];
    const used = [...input, output[0]].map((name) => types.get(name));
    const constraints = kernel && [
      ...input.map((_, index) => kernel.inputs.at(index) ?? kernel.inputs.at(-1)!),
      kernel.output,
    ];
    const takes = (constraint: string, index: number) =>
      // The list gives no types for Pad's axes, which stay on the CPU.
      (kernel?.types[constraint] ?? (opType === 'Pad' && index === 3 ? 'int64' : constraint))
        .split(' ')
        .includes(used[index] ?? '');
    const covers = kernel && kernel.since <= OPSET && (kernel.until ?? OPSET) >= OPSET;
    const inner = attribute.flatMap(({ g }) => (g ? unsupported(g, types) : []));
    return covers && constraints?.every(takes) ? inner : [`${opType}(${used.join()})`, ...inner];
  });
}

it.each(['llama', 'mistral', 'qwen2', 'qwen3'])(
  'has a CUDA kernel for every node of %s, in its types',
  async (family) => {
    sessions.length = 0;
    for (const precision of PRECISIONS) {
      const { backbone, adapter } = await openFixture(family, {
        device,
        precision,
        keptTokens: precision === 'int8' ? 0 : 99,
      });
      await new Trainer(backbone, 0.05).gradient(adapter, [{ prompt: [1, 2, 3, 4], output: [5, 6], weight: 1 }]);
      await new Decoder(backbone, -1).generate(adapter, [{ prompt: [1, 2], maxTokens: 3, sampling: GREEDY, seed: 0 }]);
    }
    const graphs = sessions.filter(({ provider }) => provider === 'cuda').map(({ graph }) => graph);
    expect(graphs).toHaveLength(3 * PRECISIONS.length);
    expect(graphs.flatMap((graph) => unsupported(graph))).toEqual([]);

    const gemm = graphs[0].node.find(({ opType }) => opType === 'Gemm')!;
    gemm.input[0] = 'tokens';
    expect(unsupported(graphs[0])).toEqual([expect.stringMatching(/^Gemm\(int32/)]);
  },
);

it('sends no weight with a call, and the cache once for many tokens', async () => {
  const { backbone, adapter } = await openFixture('llama', { device, precision: 'int8' });
  sessions.length = 0;
  const stem = Array.from({ length: 100 }, (_, index) => index % 40);
  const requests = [1, 2, 3, 4].map((last) => ({ prompt: [...stem, last], maxTokens: 34, sampling: GREEDY, seed: 0 }));
  await new Decoder(backbone, -1).generate(adapter, requests);
  const [body] = sessions.filter(({ provider }) => provider === 'cuda');
  expect(body.graph.input.filter(({ name }) => /^t\d+$/.test(name))).toEqual([]);
  // One for the shared stem, and two for 34 tokens each.
  expect(body.sent.length).toBeLessThanOrEqual(4);
  const { layers, keyValueHeads, headSize } = backbone.config;
  const fourCaches = 4 * stem.length * 4 * 2 * layers * keyValueHeads * headSize;
  expect(body.sent.at(-1)! - adapter.byteLength).toBeLessThan(0.75 * fourCaches);
});

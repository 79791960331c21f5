import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  NodeProtoSchema,
  TensorProto_DataType as OnnxType,
  type GraphProto,
} from 'onnx-buf';
import ort from 'onnxruntime-node';
import { afterAll, vi } from 'vitest';

export interface Watched {
  provider: string;
  graph: GraphProto;
  /** For each call, the bytes that were sent from the machine's memory. */
  sent: number[];
  session: ort.InferenceSession;
}

/** The CPU multiplies float16 as float32, and skips the rounding on both sides unless another node holds the value. */
function rounding(bytes: Uint8Array) {
  const model = fromBinary(ModelProtoSchema, bytes);
  const graph = model.graph!;
  const halves = graph.valueInfo
    .filter(({ type }) => type?.value.case === 'tensorType' && type.value.value.elemType === OnnxType.FLOAT16)
    .map(({ name }) => name);
  graph.node = graph.node.flatMap((node) => {
    const [name] = node.output;
    if (!halves.includes(name)) return node;
    node.output = [`${name}.unrounded`];
    const attribute = [{ name: 'axis', type: AttributeType.INT, i: 0n }];
    return [node, create(NodeProtoSchema, { opType: 'Concat', input: node.output, output: [name], attribute })];
  });
  return toBinary(ModelProtoSchema, model);
}

/** Records the sessions that a file's tests open. With `cudaOnCpu`, the CPU runs the graphs that are meant for CUDA. */
export function watchSessions({ cudaOnCpu = false, profiles = '' }) {
  const watched: Watched[] = [];
  const openReally = ort.InferenceSession.create.bind(ort.InferenceSession);
  const open = async (bytes: Uint8Array, options: ort.InferenceSession.SessionOptions) => {
    const [asked] = options.executionProviders!;
    const provider = typeof asked === 'string' ? asked : asked.name;
    const pretends = cudaOnCpu && provider === 'cuda';
    const session = await openReally(pretends ? rounding(bytes) : bytes, {
      ...options,
      ...(pretends && { executionProviders: ['cpu'] }),
      ...(profiles &&
        provider !== 'cpu' && { enableProfiling: true, profileFilePrefix: `${profiles}/${watched.length}` }),
    });
    const sent: number[] = [];
    const run = session.run.bind(session);
    session.run = (feeds: ort.InferenceSession.FeedsType) => {
      const onHost = Object.values(feeds).filter(({ location }) => location === 'cpu');
      sent.push(onHost.reduce((sum, { data }) => sum + (data as Uint8Array).byteLength, 0));
      return run(feeds);
    };
    watched.push({ provider, graph: fromBinary(ModelProtoSchema, bytes).graph!, sent, session });
    return session;
  };
  const spy = vi.spyOn(ort.InferenceSession, 'create').mockImplementation(open as never);
  afterAll(() => spy.mockRestore());
  return watched;
}

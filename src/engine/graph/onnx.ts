import { dirname, isAbsolute, join, relative } from 'node:path';
import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as OnnxType,
  type AttributeProtoSchema,
  type GraphProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import {
  topologicalOrder,
  type Attributes,
  type Constant,
  type DataType,
  type FileRange,
  type Held,
  type Input,
  type Operation,
  type Tensor,
} from './tensor.ts';

export const ONNX_TYPES: Record<DataType, OnnxType> = {
  float32: OnnxType.FLOAT,
  float16: OnnxType.FLOAT16,
  bfloat16: OnnxType.BFLOAT16,
  uint8: OnnxType.UINT8,
  int32: OnnxType.INT32,
  int64: OnnxType.INT64,
  bool: OnnxType.BOOL,
};
const FLOAT_ATTRIBUTES = new Set(['alpha', 'epsilon']);

/** The nodes that read rows of a table in a file, and widen them. With WebGPU they stay on the CPU: no buffer holds it. */
export const LOOK_UP_NODES = ['look-up', 'widen'];

function isLookUp(tensor: Tensor): boolean {
  const table = tensor.op === 'Gather' ? tensor.inputs[0] : undefined;
  return table?.op === 'constant' && 'path' in table.data;
}

export interface OnnxModel {
  bytes: Uint8Array;
  inputs: Input[];
  /** By the name of the input or the file that each is to be given as. */
  held: Map<string, Held>;
  /** The folder that the weight files are named from. The runtime reads none outside it. */
  weightsFolder: string;
}

function attributesOf(attributes: Attributes): MessageInitShape<typeof AttributeProtoSchema>[] {
  return Object.entries(attributes).map(([name, value]) => {
    if (typeof value !== 'number') return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
    if (FLOAT_ATTRIBUTES.has(name)) return { name, type: AttributeType.FLOAT, f: value };
    return { name, type: AttributeType.INT, i: BigInt(value) };
  });
}

function valueInfo(name: string, { shape, type }: Tensor): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape.map((size) => ({
    value:
      typeof size === 'number'
        ? { case: 'dimValue' as const, value: BigInt(size) }
        : { case: 'dimParam' as const, value: size },
  }));
  return { name, type: { value: { case: 'tensorType', value: { elemType: ONNX_TYPES[type], shape: { dim } } } } };
}

type Stored = Pick<Tensor, 'shape' | 'type'> & { data: Constant['data'] | Pick<FileRange, 'path'> };

function initializer(
  name: string,
  { data, shape, type }: Stored,
  folder: string,
): MessageInitShape<typeof TensorProtoSchema> {
  const header = { name, dataType: ONNX_TYPES[type], dims: shape.map(BigInt) };
  if (!('path' in data)) return { ...header, rawData: new Uint8Array(data.slice().buffer) };
  const { path, ...range } = data;
  const place = { location: relative(folder, path), ...range };
  const externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
  return { ...header, dataLocation: DataLocation.EXTERNAL, externalData };
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths.at(0) ?? '.');
  const isOutside = (path: string): boolean => /^\.\.[/\\]/.test(path) || isAbsolute(path);
  while (folder !== dirname(folder) && paths.some((path) => isOutside(relative(folder, path))))
    folder = dirname(folder);
  return folder;
}

type NameOf = (tensor: Tensor) => string;

function nodeOf(tensor: Operation, nameOf: NameOf): MessageInitShape<typeof NodeProtoSchema> {
  const { op, inputs, attributes, body } = tensor;
  const name = nameOf(tensor);
  const node = {
    name: LOOK_UP_NODES[[isLookUp(tensor), op === 'Cast' && isLookUp(inputs[0])].indexOf(true)],
    opType: op,
    domain: op === 'QuickGelu' ? 'com.microsoft' : '',
    input: inputs.slice(0, body?.inputs.length).map(nameOf),
    output: [name],
    attribute: attributesOf(attributes),
  };
  if (!body) return node;
  const results = body.outputs.map((output, index): [string, Tensor] => [`${name}.next.${index}`, output]);
  const graph = graphOf(body.inputs, body.operations, results, nameOf);
  const unused = body.outputs.slice(2).map((_, index) => `${name}.last.${index}`);
  return { ...node, output: [name, ...unused], attribute: [{ name: 'body', type: AttributeType.GRAPH, g: graph }] };
}

function graphOf(
  inputs: readonly Tensor[],
  operations: readonly Operation[],
  results: readonly [string, Tensor][],
  nameOf: NameOf,
): Omit<MessageInitShape<typeof GraphProtoSchema>, '$typeName'> {
  const renames = results.map(([name, tensor]) => ({ opType: 'Identity', input: [nameOf(tensor)], output: [name] }));
  return {
    name: 'multi2',
    node: [...operations.map((tensor) => nodeOf(tensor, nameOf)), ...renames],
    input: inputs.map((tensor) => valueInfo(nameOf(tensor), tensor)),
    output: results.map(([name, tensor]) => valueInfo(name, tensor)),
    // The runtime searches its freed buffers for one of equal shape. With shapes unknown, that search is quadratic.
    valueInfo: operations.map((tensor) => valueInfo(nameOf(tensor), tensor)),
  };
}

/**
 * Serialises the graph behind `outputs`. Frozen weights stay outside, so protobuf's limit of 2 GB is never near. Held
 * tensors are inputs, or files in `heldFolder`.
 */
export function toOnnx(outputs: Readonly<Record<string, Tensor>>, heldFolder?: string): OnnxModel {
  const order = topologicalOrder(Object.values(outputs));
  const names = new Map<Tensor, string>();
  const nameOf: NameOf = (tensor) => {
    if (!names.has(tensor)) names.set(tensor, tensor.op === 'input' ? tensor.name : `t${names.size}`);
    return names.get(tensor)!;
  };
  // A block that is built twice names its inputs twice.
  const inputs = [...new Map(order.flatMap((x) => (x.op === 'input' ? [[x.name, x] as const] : []))).values()];
  const held = order.filter((tensor) => tensor.op === 'held');
  const stored = order.flatMap((tensor): [string, Stored][] => {
    if (tensor.op === 'constant') return [[nameOf(tensor), tensor]];
    if (tensor.op !== 'held' || !heldFolder) return [];
    return [[nameOf(tensor), { ...tensor, data: { path: join(heldFolder, nameOf(tensor)) } }]];
  });
  const operations = order.filter((tensor) => 'inputs' in tensor);
  const weightsFolder = commonFolder(stored.flatMap(([, { data }]) => ('path' in data ? [data.path] : [])));

  const model = create(ModelProtoSchema, {
    irVersion: 11n,
    opsetImport: [
      { domain: '', version: 23n },
      { domain: 'com.microsoft', version: 1n },
    ],
    graph: {
      ...graphOf([...inputs, ...(heldFolder ? [] : held)], operations, Object.entries(outputs), nameOf),
      initializer: stored.map(([name, tensor]) => initializer(name, tensor, weightsFolder)),
    },
  });
  const named = new Map(held.map((tensor) => [nameOf(tensor), tensor]));
  return { bytes: toBinary(ModelProtoSchema, model), inputs, held: named, weightsFolder };
}

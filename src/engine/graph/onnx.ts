import { dirname, isAbsolute, relative } from 'node:path';
import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as OnnxType,
  type AttributeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import { topologicalOrder, type Attributes, type Constant, type DataType, type Input, type Tensor } from './tensor.ts';

const TYPES: Record<DataType, OnnxType> = {
  float32: OnnxType.FLOAT,
  float16: OnnxType.FLOAT16,
  bfloat16: OnnxType.BFLOAT16,
  int32: OnnxType.INT32,
  int64: OnnxType.INT64,
  bool: OnnxType.BOOL,
};
const FLOAT_ATTRIBUTES = new Set(['alpha', 'epsilon']);

export interface OnnxModel {
  bytes: Uint8Array;
  inputs: Input[];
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
  return { name, type: { value: { case: 'tensorType', value: { elemType: TYPES[type], shape: { dim } } } } };
}

function initializer(name: string, tensor: Constant, folder: string): MessageInitShape<typeof TensorProtoSchema> {
  const { data } = tensor;
  const header = { name, dataType: TYPES[tensor.type], dims: tensor.shape.map(BigInt) };
  if (!('path' in data)) return { ...header, rawData: new Uint8Array(data.slice().buffer) };
  const place = { location: relative(folder, data.path), offset: data.offset, length: data.length };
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

/** Serialises the graph behind `outputs`. Frozen weights stay in their files, and the model only points at them. */
export function toOnnx(outputs: Readonly<Record<string, Tensor>>): OnnxModel {
  const order = topologicalOrder(Object.values(outputs));
  const names = new Map(order.map((tensor, index) => [tensor, tensor.op === 'input' ? tensor.name : `t${index}`]));
  const nameOf = (tensor: Tensor): string => names.get(tensor) ?? '';
  const inputs = order.filter((tensor) => tensor.op === 'input');
  const constants = order.filter((tensor) => tensor.op === 'constant');
  const weightsFolder = commonFolder(constants.flatMap(({ data }) => ('path' in data ? [data.path] : [])));

  const operations = order.filter((tensor) => 'inputs' in tensor);
  const nodes = operations.map((tensor) => ({
    opType: tensor.op,
    domain: tensor.op === 'QuickGelu' ? 'com.microsoft' : '',
    input: tensor.inputs.map(nameOf),
    output: [nameOf(tensor)],
    attribute: attributesOf(tensor.attributes),
  }));
  const results = Object.entries(outputs);
  const renames = results.map(([name, tensor]) => ({ opType: 'Identity', input: [nameOf(tensor)], output: [name] }));
  const model = create(ModelProtoSchema, {
    irVersion: 11n,
    opsetImport: [
      { domain: '', version: 23n },
      { domain: 'com.microsoft', version: 1n },
    ],
    graph: {
      name: 'multi2',
      node: [...nodes, ...renames],
      input: inputs.map((tensor) => valueInfo(tensor.name, tensor)),
      output: results.map(([name, tensor]) => valueInfo(name, tensor)),
      // The runtime searches its freed buffers for one of equal shape. With shapes unknown, that search is quadratic.
      valueInfo: operations.map((tensor) => valueInfo(nameOf(tensor), tensor)),
      initializer: constants.map((tensor) => initializer(nameOf(tensor), tensor, weightsFolder)),
    },
  });
  return { bytes: toBinary(ModelProtoSchema, model), inputs, weightsFolder };
}

import { input, type Input } from './graph/tensor.ts';
import { sizeOf, type NamedValues } from './safetensors.ts';

export interface ParameterSpec {
  name: string;
  shape: readonly number[];
}

/** Lays trainable tensors end to end, so that weights, gradients and moments are each one flat array. */
export class ParameterLayout {
  readonly size: number;
  readonly inputs: ReadonlyMap<string, Input>;

  constructor(readonly specs: readonly ParameterSpec[]) {
    this.size = specs.reduce((size, { shape }) => size + sizeOf(shape), 0);
    this.inputs = new Map(specs.map(({ name, shape }) => [name, input(name, shape)]));
  }

  /** Views into `flat`, not copies. */
  views(flat: Float32Array): NamedValues[] {
    let end = 0;
    return this.specs.map((spec) => ({ ...spec, values: flat.subarray(end, (end += sizeOf(spec.shape))) }));
  }

  feeds(flat: Float32Array): Record<string, Float32Array> {
    return Object.fromEntries(this.views(flat).map(({ name, values }) => [name, values]));
  }

  /** `draw` gives each entry of a tensor. Those that are not `drawn` stay zero. */
  create(draw: (spec: ParameterSpec) => number, drawn: (spec: ParameterSpec) => boolean = () => true): Float32Array {
    const flat = new Float32Array(this.size);
    for (const view of this.views(flat).filter(drawn)) {
      for (let index = 0; index < view.values.length; index++) view.values[index] = draw(view);
    }
    return flat;
  }
}

import { gradients } from './graph/autodiff.ts';
import type { Tensor } from './graph/tensor.ts';
import type { ParameterLayout } from './parameters.ts';

const outputName = (parameter: string): string => `gradient.${parameter}`;

/** The graph outputs that hold the gradient of `loss`. */
export function gradientOutputs(loss: Tensor, layout: ParameterLayout): Record<string, Tensor> {
  const tensors = gradients(loss, [...layout.inputs.values()]);
  return Object.fromEntries(layout.specs.map(({ name }, index) => [outputName(name), tensors[index]]));
}

/** Adds what a run of those outputs gave to the flat `gradient`. */
export function accumulate(
  gradient: Float32Array,
  layout: ParameterLayout,
  results: Record<string, Float32Array>,
): void {
  for (const { name, values } of layout.views(gradient)) {
    const part = results[outputName(name)];
    for (let index = 0; index < part.length; index++) values[index] += part[index];
  }
}

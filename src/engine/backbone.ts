import { CPU_PLAN, multipliedWeights, type Plan } from '../contract/compute.ts';
import { readBackboneConfig, type BackboneConfig } from './config.ts';
import { compile, type Program } from './graph/program.ts';
import type { Tensor } from './graph/tensor.ts';
import { Llama } from './llama.ts';
import { loraLayout, type LoraSettings } from './lora.ts';
import type { ParameterLayout } from './parameters.ts';
import { openWeights } from './safetensors.ts';
import { FrozenWeights } from './weights.ts';

/** A frozen model with places for adapters of one shape. */
export class Backbone {
  readonly config: BackboneConfig;
  readonly layout: ParameterLayout;
  readonly network: Llama;

  constructor(
    folder: string,
    lora: LoraSettings,
    readonly plan: Plan = CPU_PLAN,
  ) {
    this.config = readBackboneConfig(folder);
    this.layout = loraLayout(this.config, lora);
    const weights = new FrozenWeights(openWeights(folder), plan);
    this.network = new Llama(this.config, weights, this.layout.inputs, lora.alpha / lora.rank);
  }

  compile<Output extends string>(build: () => Record<Output, Tensor>): Program<Output> {
    return compile(build, { work: multipliedWeights(this.config), provider: this.plan.device.provider });
  }
}

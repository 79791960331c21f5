import { join } from 'node:path';
import { z } from 'zod';
import { parseBackboneConfig, type BackboneConfig } from './config.ts';
import { compile, type Program } from './graph/program.ts';
import type { Tensor } from './graph/tensor.ts';
import { readJsonFile } from './json-file.ts';
import { Llama } from './llama.ts';
import { loraLayout, type LoraSettings } from './lora.ts';
import type { ParameterLayout } from './parameters.ts';
import { openWeights } from './safetensors.ts';

/** A frozen model with places for adapters of one shape. */
export class Backbone {
  readonly config: BackboneConfig;
  readonly layout: ParameterLayout;
  readonly network: Llama;

  constructor(folder: string, lora: LoraSettings) {
    this.config = parseBackboneConfig(readJsonFile(join(folder, 'config.json'), z.unknown()), folder);
    this.layout = loraLayout(this.config, lora);
    this.network = new Llama(this.config, openWeights(folder), this.layout.inputs, lora.alpha / lora.rank);
  }

  compile<Output extends string>(build: () => Record<Output, Tensor>): Program<Output> {
    const { layers, width, mlpWidth } = this.config;
    return compile(build, layers * width * (4 * width + 3 * mlpWidth));
  }
}

import { join } from 'node:path';
import { z } from 'zod';
import { projectionShapes } from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import { LORA_TARGETS, type Experiment, type LoraTarget } from '../contract/experiment.ts';
import type { Random } from '../contract/random.ts';
import { writeAtomically } from '../io/atomic.ts';
import type { BackboneConfig } from './config.ts';
import { toFloat } from './graph/ops.ts';
import { compile } from './graph/program.ts';
import { readJsonFile } from './json-file.ts';
import { modulePath } from './llama.ts';
import { ParameterLayout } from './parameters.ts';
import { encodeSafetensors, openSafetensors } from './safetensors.ts';

export type LoraSettings = Experiment['lora'];

/** All of an adapter's A and B matrices, flat. It is never changed once made: an update gives a new one. */
export type Adapter = Float32Array;

const CONFIG_FILE = 'adapter_config.json';
const WEIGHTS_FILE = 'adapter_model.safetensors';
const PEFT_PREFIX = 'base_model.model.';

export function loraLayout(config: BackboneConfig, { rank, targets }: LoraSettings): ParameterLayout {
  const adapted = LORA_TARGETS.filter((target) => targets.includes(target));
  const pair = (layer: number, target: LoraTarget): ParameterLayout['specs'] => {
    const [outputs, inputs] = projectionShapes(config)[target];
    return [
      { name: `${modulePath(layer, target)}.lora_A.weight`, shape: [rank, inputs] },
      { name: `${modulePath(layer, target)}.lora_B.weight`, shape: [outputs, rank] },
    ];
  };
  const layers = Array.from({ length: config.layers }, (_, layer) => adapted.flatMap((target) => pair(layer, target)));
  return new ParameterLayout(layers.flat());
}

/** As PEFT starts one: A is uniform within 1 / √inputs and B is zero, so the backbone is unchanged. */
export function newAdapter(layout: ParameterLayout, random: Random): Adapter {
  return layout.create(
    ({ shape }) => (2 * random.float() - 1) / Math.sqrt(shape[1]),
    ({ name }) => name.endsWith('lora_A.weight'),
  );
}

/** Writes a folder that PEFT loads. */
export function saveAdapter(
  folder: string,
  adapter: Adapter,
  { layout, lora, baseModel }: { layout: ParameterLayout; lora: LoraSettings; baseModel: string },
): void {
  const tensors = layout.views(adapter).map((view) => ({ ...view, name: PEFT_PREFIX + view.name }));
  const config = {
    peft_type: 'LORA',
    task_type: 'CAUSAL_LM',
    base_model_name_or_path: baseModel,
    r: lora.rank,
    lora_alpha: lora.alpha,
    target_modules: lora.targets,
    lora_dropout: 0,
    bias: 'none',
  };
  writeAtomically(join(folder, WEIGHTS_FILE), encodeSafetensors(tensors));
  writeAtomically(join(folder, CONFIG_FILE), `${JSON.stringify(config, null, 2)}\n`);
}

const unsupported = z.strictObject({}, 'The lab has one rank and alpha for all layers').nullish();
const peftConfigSchema = z.object({
  peft_type: z.literal('LORA'),
  r: z.int().positive(),
  lora_alpha: z.number().positive(),
  use_rslora: z.boolean().default(false),
  rank_pattern: unsupported,
  alpha_pattern: unsupported,
  alora_invocation_tokens: z.null('The lab has no activated LoRA').optional(),
});

/** The settings of a PEFT folder. Its targets are read off the weights, since PEFT lets a pattern name them. */
export function readLoraSettings(folder: string): LoraSettings {
  const config = readJsonFile(join(folder, CONFIG_FILE), peftConfigSchema);
  const names = [...openSafetensors(join(folder, WEIGHTS_FILE)).keys()];
  return {
    rank: config.r,
    alpha: config.lora_alpha * (config.use_rslora ? Math.sqrt(config.r) : 1),
    targets: LORA_TARGETS.filter((target) => names.some((name) => name.includes(`.${target}.`))),
  };
}

export async function loadAdapter(folder: string, layout: ParameterLayout): Promise<Adapter> {
  const stored = openSafetensors(join(folder, WEIGHTS_FILE));
  const misfit = (reason: string): InputError =>
    new InputError(`The adapter in ${folder} does not fit this model as plain LoRA on every layer: ${reason}.`);
  const extra = [...stored.keys()].find((name) => !layout.inputs.has(name.slice(PEFT_PREFIX.length)));
  if (extra) throw misfit(`it also holds ${extra}`);
  const tensors = layout.specs.map(({ name, shape }) => {
    const tensor = stored.get(PEFT_PREFIX + name);
    if (tensor?.shape.join() !== shape.join()) throw misfit(`it has no ${name} of shape [${shape.join(', ')}]`);
    return [name, toFloat(tensor)] as const;
  });
  // The runtime reads the file, as it knows the half-precision formats.
  const values = await compile(() => Object.fromEntries(tensors))({}, {});
  const adapter = new Float32Array(layout.size);
  for (const view of layout.views(adapter)) view.values.set(values[view.name]);
  return adapter;
}

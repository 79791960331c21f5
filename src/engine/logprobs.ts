import type { Plan } from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import { Backbone } from './backbone.ts';
import { Decoder } from './decoding/decoder.ts';
import { loadAdapter, readLoraSettings } from './lora.ts';
import { Tokenizer } from './tokenizer.ts';

export type Scorer = (prompt: string, completion: string) => Promise<{ tokens: number[]; logprobs: number[] }>;

/** Scores completions under a model, with or without a PEFT adapter. The two texts are tokenised apart. */
export async function openScorer({
  modelFolder,
  adapterFolder,
  plan,
}: {
  modelFolder: string;
  adapterFolder?: string;
  plan?: Plan;
}): Promise<Scorer> {
  const lora = adapterFolder ? readLoraSettings(adapterFolder) : { rank: 1, alpha: 1, targets: [] };
  const backbone = new Backbone(modelFolder, lora, plan);
  const adapter = adapterFolder ? await loadAdapter(adapterFolder, backbone.layout) : new Float32Array(0);
  const tokenizer = new Tokenizer(modelFolder);
  const decoder = new Decoder(backbone, tokenizer.eos);
  return async (promptText, completion) => {
    const [prompt, output] = [tokenizer.encode(promptText), tokenizer.encode(completion)];
    const [length, limit] = [prompt.length + output.length, Math.min(backbone.config.window, 8192)];
    if (prompt.length === 0) throw new InputError('The prompt is empty, so nothing predicts the first token.');
    if (length > limit) throw new InputError(`Prompt and completion have ${length} tokens; the limit is ${limit}.`);
    const [{ logprobs }] = await decoder.readAfresh(adapter, [{ prompt, output }], () => true);
    return { tokens: [...output], logprobs };
  };
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Template } from '@huggingface/jinja';
import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { readJsonFile } from './json-file.ts';
import { tokenSchema } from './tokenizer.ts';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

const configSchema = z.object({
  chat_template: z.string().optional(),
  bos_token: tokenSchema.nullish(),
  eos_token: tokenSchema,
});

/** Gives the text after which the model writes its next message. */
export function readChatTemplate(folder: string): (messages: readonly Message[]) => string {
  const { chat_template: inline, ...tokens } = readJsonFile(join(folder, 'tokenizer_config.json'), configSchema);
  const file = join(folder, 'chat_template.jinja');
  const source = existsSync(file) ? readFileSync(file, 'utf8') : inline;
  if (!source)
    throw new InputError('This model has no chat template, which prompt methods need. Use an instruct model.');
  const template = new Template(source);
  // Qwen3 would otherwise spend a turn's tokens on thinking of its own.
  return (messages) => template.render({ ...tokens, messages, add_generation_prompt: true, enable_thinking: false });
}

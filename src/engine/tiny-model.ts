import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../contract/random.ts';
import { writeAtomically } from '../io/atomic.ts';
import { parseBackboneConfig } from './config.ts';
import { weightSpecs } from './llama.ts';
import { ParameterLayout } from './parameters.ts';
import { encodeSafetensors } from './safetensors.ts';

const END = '<|end|>';

const CHAT_TEMPLATE =
  '{% for turn in messages %}{{ turn.role }}: {{ turn.content }}{{ eos_token }}{% endfor %}assistant: ';

const CONFIG = {
  architectures: ['LlamaForCausalLM'],
  model_type: 'llama',
  vocab_size: 257,
  hidden_size: 32,
  intermediate_size: 64,
  num_hidden_layers: 2,
  num_attention_heads: 2,
  num_key_value_heads: 1,
  max_position_embeddings: 8192,
  eos_token_id: 256,
};

/** A token for each byte, and for each of `words`. Byte-level tokenizers spell the bytes that do not print as characters from 256 on. */
function byteTokenizer(words: readonly string[]): object {
  const prints = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  let spare = 256;
  const spellings = Array.from({ length: 256 }, (_, byte) => String.fromCodePoint(prints(byte) ? byte : spare++));
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: true };
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  const tokens = [...spellings, END, ...words.flatMap((word) => [word, spellings[32] + word])];
  return {
    version: '1.0',
    added_tokens: [{ id: CONFIG.eos_token_id, content: END, ...flags }],
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: null,
    decoder: byteLevel,
    model: {
      type: 'BPE',
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
      merges: [],
      ignore_merges: true,
    },
  };
}

export function writeTokenizer(folder: string, words: readonly string[] = []): void {
  writeAtomically(join(folder, 'tokenizer.json'), JSON.stringify(byteTokenizer(words)));
  writeAtomically(
    join(folder, 'tokenizer_config.json'),
    JSON.stringify({ eos_token: END, chat_template: CHAT_TEMPLATE }),
  );
}

/** Writes a small random Llama in Hugging Face's layout, for trying the lab with no download. */
export function writeTinyModel(folder: string): void {
  const weightsFile = join(folder, 'model.safetensors');
  if (existsSync(weightsFile)) return;
  const random = new Random('tiny model');
  const layout = new ParameterLayout(weightSpecs(parseBackboneConfig(CONFIG, 'tiny')));
  const weights = layout.create(({ name, shape }) => {
    if (shape.length === 1) return 1;
    // The head is frozen, so it must be large enough for an adapter to reach confident predictions.
    return ((2 * random.float() - 1) * (name.startsWith('lm_head') ? 5 : 1)) / Math.sqrt(shape[1]);
  });
  writeAtomically(join(folder, 'config.json'), JSON.stringify(CONFIG));
  writeTokenizer(folder);
  writeAtomically(weightsFile, encodeSafetensors(layout.views(weights)));
}

import { join } from 'node:path';
import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { readJsonFile } from './json-file.ts';

const MAX_REMEMBERED_TEXTS = 20_000;
const MAX_REMEMBERED_LENGTH = 2000;
export const tokenSchema = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);

export class Tokenizer {
  readonly eos: number;
  /** What the model expects before any text: its BOS token, if it has one. */
  readonly start: readonly number[];
  private readonly inner: HubTokenizer;
  /** Contexts are rebuilt from the same pieces at every step. */
  private readonly remembered = new Map<string, readonly number[]>();

  constructor(folder: string) {
    const config = readJsonFile(join(folder, 'tokenizer_config.json'), z.looseObject({ eos_token: tokenSchema }));
    this.inner = new HubTokenizer(readJsonFile(join(folder, 'tokenizer.json'), z.looseObject({})), config);
    const eos = this.inner.token_to_id(config.eos_token);
    if (eos === undefined) throw new InputError(`The tokenizer in ${folder} lacks its own end token.`);
    this.eos = eos;
    this.start = this.inner.encode('').ids.slice(0, 1);
  }

  /** Adds no special tokens. */
  encode(text: string): readonly number[] {
    if (this.remembered.size > MAX_REMEMBERED_TEXTS) this.remembered.clear();
    const ids = this.remembered.get(text) ?? this.inner.encode(text, { add_special_tokens: false }).ids;
    if (text.length <= MAX_REMEMBERED_LENGTH) this.remembered.set(text, ids);
    return ids;
  }

  decode(ids: readonly number[]): string {
    // A model may have more rows than its tokenizer has tokens.
    const known = ids.filter((id) => this.inner.id_to_token(id) !== undefined);
    return known.length === 0 ? '' : this.inner.decode(known, { clean_up_tokenization_spaces: false });
  }
}

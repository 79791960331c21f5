import { cpSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/contract/errors.ts';
import { Backbone } from '../../src/engine/backbone.ts';
import { parseBackboneConfig } from '../../src/engine/config.ts';
import { loadAdapter } from '../../src/engine/lora.ts';
import { writeTinyModel } from '../../src/engine/tiny-model.ts';
import { Tokenizer } from '../../src/engine/tokenizer.ts';
import { FIXTURES, openFixture, scratchFolder } from './helpers.ts';

const scratch = scratchFolder();
const CONFIG = JSON.parse(readFileSync(join(FIXTURES, 'llama/config.json'), 'utf8')) as {
  rope_parameters: { rope_theta: number };
};

describe('config.json', () => {
  it('means the same as transformers 4 wrote it', () => {
    const { rope_theta, ...rope_scaling } = CONFIG.rope_parameters;
    const older = { ...CONFIG, rope_parameters: undefined, rope_theta, rope_scaling };
    expect(parseBackboneConfig(older, 'm')).toEqual(parseBackboneConfig(CONFIG, 'm'));
  });

  it.each([
    [{ model_type: 'gpt2' }, 'its type is gpt2'],
    [{ quantization_config: { bits: 4 } }, 'quantised'],
    [{ hidden_act: 'gelu' }, 'gelu'],
    [{ rope_parameters: { rope_type: 'yarn' } }, 'yarn'],
    [{ rope_parameters: { rope_type: 'constructor' } }, 'constructor'],
    [{ hidden_size: undefined }, 'hidden_size'],
    [{ num_key_value_heads: 3 }, 'head counts'],
  ])('is refused with %j', (change, cause) => {
    expect(() => parseBackboneConfig({ ...CONFIG, ...change }, 'm')).toThrow(cause);
  });
});

describe('a damaged model folder', () => {
  const write = (content: string) => (path: string) => {
    writeFileSync(path, content);
  };
  const cut = (path: string) => {
    truncateSync(path, readFileSync(path).length - 1);
  };

  it.each([
    ['qwen2', 'model.safetensors', cut, 'incomplete'],
    ['qwen2', 'model.safetensors', write('version https://git-lfs.github.com/spec/v1'), 'not a whole safetensors file'],
    ['qwen2', 'config.json', write('{'), 'config.json'],
    ['llama', 'config.json', write(JSON.stringify({ ...CONFIG, num_hidden_layers: 3 })), 'no model.layers.2'],
    [
      'llama',
      'model.safetensors.index.json',
      write('{"weight_map": {"a": "../other"}}'),
      'not a file of its own folder',
    ],
  ])('is refused: %s, %s (%#)', (family, file, damage, cause) => {
    const folder = join(scratch, cause);
    cpSync(join(FIXTURES, family), folder, { recursive: true });
    damage(join(folder, file));
    const open = () => new Backbone(folder, { rank: 1, alpha: 1, targets: [] });
    expect(open).toThrow(InputError);
    expect(open).toThrow(cause);
  });
});

it("refuses another model's adapter", async () => {
  const { backbone } = await openFixture('qwen2');
  await expect(loadAdapter(join(FIXTURES, 'llama/adapter'), backbone.layout)).rejects.toThrow('does not fit');
});

it('has a tiny model whose tokenizer spells any text', () => {
  writeTinyModel(join(scratch, 'tiny'));
  const tokenizer = new Tokenizer(join(scratch, 'tiny'));
  const text = 'get 1 stick , 日本\n';
  expect(tokenizer.encode(text)).toEqual([...Buffer.from(text)]);
  expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
});

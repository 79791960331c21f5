import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Stepper } from '../../src/engine/decoding/stepper.ts';
import { compile } from '../../src/engine/graph/program.ts';
import { loadAdapter, readLoraSettings, saveAdapter } from '../../src/engine/lora.ts';
import { openSafetensors } from '../../src/engine/safetensors.ts';
import { Trainer } from '../../src/engine/trainer.ts';
import { deviceOf, GPU, openFixture, relativeError, scratchFolder } from './helpers.ts';

const PROMPT_LENGTH = 18;
const scratch = scratchFolder();

const CASES = ['llama', 'smollm2', 'mistral', 'qwen2', 'qwen3'].flatMap((family) =>
  (['cpu', ...(GPU ? [GPU] : [])] as const).map((provider) => [family, provider] as const),
);

describe.each(CASES)('%s on %s against PyTorch and PEFT', async (family, provider) => {
  const { folder, lora, backbone, adapter } = await openFixture(family, { device: deviceOf(provider) });
  const expected = await compile(() => Object.fromEntries(openSafetensors(join(folder, 'expected.safetensors'))))(
    {},
    {},
  );
  const tokens = [...expected.tokens];

  it.each([[[30]], [[11, 1, 1, 9, 8]]])('gives the same logits in chunks of %j', async (sizes) => {
    const stepper = new Stepper(backbone);
    const [past, logits]: [Float32Array[], number[]] = [[], []];
    for (const size of sizes) {
      const chunk = { owner: past, past, tokens: tokens.slice(past.length, past.length + size) };
      const [{ entries }] = await stepper.step(adapter, [chunk]);
      past.push(...entries);
      logits.push(
        ...(await stepper.logits(entries.map((entry) => stepper.featuresOf(entry)))).flatMap((row) => [...row]),
      );
    }
    expect(relativeError(logits, expected.logits)).toBeLessThan(1e-4);
  });

  it('gives the same gradient for every LoRA matrix', async () => {
    const term = { prompt: tokens.slice(0, PROMPT_LENGTH), output: tokens.slice(PROMPT_LENGTH), weight: 1 };
    const { gradient } = await new Trainer(backbone).gradient(adapter, [term]);
    const views = backbone.layout.views(gradient);
    expect(views).toHaveLength(Object.keys(expected).length - 2);
    for (const { name, values } of views) expect(relativeError(values, expected[name]), name).toBeLessThan(1e-4);
  });

  it.runIf(provider === 'cpu')('exports the tensors and settings that PEFT itself wrote', async () => {
    const [ours, theirs] = [join(scratch, family), join(folder, 'adapter')];
    saveAdapter(ours, adapter, { layout: backbone.layout, lora, baseModel: family });
    const shapes = (path: string) =>
      Object.fromEntries(
        [...openSafetensors(join(path, 'adapter_model.safetensors'))].map(([name, { shape }]) => [name, shape]),
      );
    const config = (path: string) => JSON.parse(readFileSync(join(path, 'adapter_config.json'), 'utf8')) as object;
    expect(shapes(ours)).toEqual(shapes(theirs));
    expect(Object.keys(config(theirs))).toEqual(expect.arrayContaining(Object.keys(config(ours))));
    expect(readLoraSettings(ours)).toEqual(lora);
    expect(await loadAdapter(ours, backbone.layout)).toEqual(adapter);
  });
});

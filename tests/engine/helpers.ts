import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { CPU, CPU_PLAN, PROVIDERS, type Plan, type Provider } from '../../src/contract/compute.ts';
import { Backbone } from '../../src/engine/backbone.ts';
import { loadAdapter, readLoraSettings } from '../../src/engine/lora.ts';

/** MULTI2_TEST_GPU names a provider, cuda or webgpu, on which the engine is tested as well. */
export const GPU = PROVIDERS.find((provider) => provider === process.env.MULTI2_TEST_GPU);

export const deviceOf = (provider: Provider, half = false) => ({ ...CPU, provider, half });

export const GREEDY = { temperature: 0, topK: 0, topP: 1 };

export const FIXTURES = join(import.meta.dirname, 'fixtures');

/** Call it at the top of a file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'multi2 test '));
  afterAll(() => {
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

export async function openFixture(family: string, plan: Partial<Plan> = {}) {
  const folder = join(FIXTURES, family);
  const lora = readLoraSettings(join(folder, 'adapter'));
  const backbone = new Backbone(folder, lora, { ...CPU_PLAN, ...plan });
  return { folder, lora, backbone, adapter: await loadAdapter(join(folder, 'adapter'), backbone.layout) };
}

export { relativeError } from '../../src/engine/device-check.ts';

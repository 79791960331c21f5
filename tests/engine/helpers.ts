import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Backbone } from '../../src/engine/backbone.ts';
import { loadAdapter, readLoraSettings } from '../../src/engine/lora.ts';

export const FIXTURES = join(import.meta.dirname, 'fixtures');

/** Call it at the top of a file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'multi2 test '));
  afterAll(() => {
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

export async function openFixture(family: string) {
  const folder = join(FIXTURES, family);
  const lora = readLoraSettings(join(folder, 'adapter'));
  const backbone = new Backbone(folder, lora);
  return { folder, lora, backbone, adapter: await loadAdapter(join(folder, 'adapter'), backbone.layout) };
}

/** The largest difference, as a share of the largest expected value. */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  if (actual.length !== expected.length || expected.length === 0) return Infinity;
  const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest(Array.from(expected, (value, index) => value - actual[index])) / largest(Array.from(expected));
}

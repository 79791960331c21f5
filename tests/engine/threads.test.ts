import { availableParallelism } from 'node:os';
import { afterEach, expect, it, vi } from 'vitest';
import { threadCount } from '../../src/engine/threads.ts';

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['', availableParallelism()],
  ['3', 3],
])('takes MULTI2_THREADS=%j as %i threads', (text, count) => {
  vi.stubEnv('MULTI2_THREADS', text);
  expect(threadCount()).toBe(count);
});

it.each(['0', '1.5', 'all'])('refuses MULTI2_THREADS=%s', (text) => {
  vi.stubEnv('MULTI2_THREADS', text);
  expect(threadCount).toThrow('MULTI2_THREADS must be');
});

import { availableParallelism } from 'node:os';
import { afterEach, expect, it, vi } from 'vitest';
import { gradients } from '../../src/engine/graph/autodiff.ts';
import { linear, silu, total } from '../../src/engine/graph/ops.ts';
import { compile } from '../../src/engine/graph/program.ts';
import { input } from '../../src/engine/graph/tensor.ts';
import { threadCount } from '../../src/engine/threads.ts';

afterEach(() => vi.unstubAllEnvs());

it('computes the same bits on one thread and on three', async () => {
  const [x, w] = [input('x', [40, 576]), input('w', [192, 576])];
  const feeds = { x: new Float32Array(40 * 576).map(Math.random), w: new Float32Array(192 * 576).map(Math.random) };
  const resultOn = (threads: string) => {
    vi.stubEnv('MULTI2_THREADS', threads);
    const loss = total(silu(linear(x, w)));
    return compile(() => ({ y: linear(x, w), dw: gradients(loss, [w])[0] }), { work: Infinity })(feeds, {});
  };
  expect(await resultOn('3')).toEqual(await resultOn('1'));
});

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

import { availableParallelism } from 'node:os';
import { afterEach, expect, it, vi } from 'vitest';
import { gradients } from '../../src/engine/graph/autodiff.ts';
import { linear, silu, total } from '../../src/engine/graph/ops.ts';
import { compile } from '../../src/engine/graph/program.ts';
import { input, type Tensor } from '../../src/engine/graph/tensor.ts';
import { threadCount } from '../../src/engine/threads.ts';

afterEach(() => vi.unstubAllEnvs());

it('computes the same bits on one thread and on three', async () => {
  const values = (count: number) => new Float32Array(count).map((_, index) => Math.sin(index));
  const x = input('x', [40, 576]);
  const frozen: Tensor = { op: 'constant', type: 'float32', shape: [192, 576], data: values(192 * 576) };
  const resultOn = (threads: string) => {
    vi.stubEnv('MULTI2_THREADS', threads);
    const y = linear(x, frozen);
    return compile(() => ({ y, dx: gradients(total(silu(y)), [x])[0] }), { work: Infinity })(
      { x: values(40 * 576) },
      {},
    );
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

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.ts';

export const TINY = join(import.meta.dirname, 'tiny.yaml');

/** Arguments that put an experiment on moody.mjs, and its switches. With `dying` it dies after one episode. */
export function moodyEnvironment() {
  const folder = scratchFolder();
  const benchmark = { name: 'module', path: join(import.meta.dirname, 'moody.mjs'), options: { folder } };
  return {
    benchmark,
    held: join(folder, 'held'),
    set: ['--set', `benchmark=${JSON.stringify(benchmark)}`],
    turn: (mood: 'exit' | 'hold' | 'dying') => writeFileSync(join(folder, mood), ''),
    mend: () =>
      ['exit', 'hold', 'held', 'dying', 'dead'].forEach((mood) => rmSync(join(folder, mood), { force: true })),
  };
}

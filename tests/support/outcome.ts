import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Speed, memory and what prefix reuse saved depend on where a run was stopped. */
const INCIDENTAL = ['tokensPerSecond', 'memory', 'computedTokens'];

/** All that must be the same however often a run was stopped: every adapter's bytes, curve, episode and score. */
export function outcomeOf(folder: string) {
  const rowsOf = (log: string) =>
    readFileSync(join(folder, `${log}.jsonl`), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.stringify(JSON.parse(line, (key, value) => (INCIDENTAL.includes(key) ? undefined : value))));
  const adapters = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /^adapters.*adapter_model/.test(name))
    .sort()
    .map(
      (name) =>
        `${name} ${createHash('sha256')
          .update(readFileSync(join(folder, name)))
          .digest('hex')}`,
    );
  // Episodes are written as they end, and a resumed batch may end them in another order.
  return {
    adapters,
    metrics: rowsOf('metrics'),
    evaluations: rowsOf('evaluations'),
    rollouts: rowsOf('rollouts').sort(),
  };
}

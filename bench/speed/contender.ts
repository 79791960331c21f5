// A contender is a process of its own, so that its peak memory is its own. It answers a line of JSON with one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export interface Cost {
  seconds: number;
  peakBytes: number;
}

export interface Contender {
  ask<Result>(job: string, ...parameters: unknown[]): Promise<Cost & { result: Result }>;
  close(): Promise<void>;
}

export function startContender(command: string, args: string[], threads: number): Contender {
  const env = { ...process.env, MULTI2_THREADS: String(threads), OMP_NUM_THREADS: String(threads) };
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(job, ...parameters) {
      child.stdin.write(`${JSON.stringify([job, ...parameters])}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`${[command, ...args].join(' ')} ended during ${job}`);
      return JSON.parse(line.value);
    },
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}

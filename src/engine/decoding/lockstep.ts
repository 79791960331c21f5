import type { Adapter } from '../lora.ts';
import type { Decoder, Generation, Request } from './decoder.ts';

export type Generate = (adapter: Adapter, request: Request) => Promise<Generation>;
export type Job = (generate: Generate) => Promise<void>;

interface Call {
  job: number;
  adapter: Adapter;
  request: Request;
  resolve(generation: Generation): void;
  reject(error: unknown): void;
}

/**
 * Runs jobs, `concurrency` at a time, each with one call open at most. The decoder starts only when every running job
 * waits for it, so a batch never depends on timing. After a failure all jobs are wound up, and then it is thrown.
 *
 * More jobs start only once no more than `refillAt` are running. An episode's first call is by far its longest, and
 * those of a wave then share their passes.
 */
export async function runInLockstep(
  decoder: Pick<Decoder, 'generate'>,
  jobs: readonly Job[],
  concurrency: number,
  refillAt = concurrency,
): Promise<void> {
  const failures: unknown[] = [];
  let calls: Call[] = [];
  let [started, running] = [0, 0];
  let wake = (): void => undefined;

  const start = async (job: number): Promise<void> => {
    running++;
    try {
      await jobs[job](
        (adapter, request) =>
          new Promise((resolve, reject) => {
            calls.push({ job, adapter, request, resolve, reject });
            wake();
          }),
      );
    } catch (error) {
      failures.push(error);
    }
    running--;
    wake();
  };

  for (;;) {
    const room = failures.length === 0 && running <= refillAt ? concurrency - running : 0;
    for (const end = Math.min(jobs.length, started + room); started < end;) void start(started++);
    if (running === 0) break;
    if (calls.length < running) {
      await new Promise<void>((resolve) => (wake = resolve));
      continue;
    }
    calls.sort((a, b) => a.job - b.job);
    // The adapter with the most calls goes first, while the other's batch grows.
    const batch = [...new Set(calls.map(({ adapter }) => adapter))]
      .map((adapter) => calls.filter((call) => call.adapter === adapter))
      .reduce((largest, group) => (group.length > largest.length ? group : largest));
    calls = calls.filter((call) => !batch.includes(call));
    try {
      if (failures.length > 0) throw failures[0];
      const requests = batch.map(({ request }) => request);
      const generations = await decoder.generate(batch[0].adapter, requests);
      for (const [index, call] of batch.entries()) call.resolve(generations[index]);
    } catch (error) {
      failures.push(error);
      for (const call of batch) call.reject(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

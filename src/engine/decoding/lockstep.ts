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

/** For each running job, the length of its latest prompt to each adapter. */
type Contexts = Map<number, Map<Adapter, number>>;

/**
 * Runs jobs, `concurrency` at a time, each with one call open at most. The decoder starts only when every running job
 * waits for it, so a batch never depends on timing. After a failure all jobs are wound up, and then it is thrown.
 *
 * More jobs start only once no more than `refillAt` are running. An episode's first call is by far its longest, and
 * those of a wave then share their passes. Where contexts outgrow the decoder's room, the later jobs wait.
 */
export async function runInLockstep(
  decoder: Pick<Decoder, 'generate' | 'room'>,
  jobs: readonly Job[],
  concurrency: number,
  refillAt = concurrency,
): Promise<void> {
  const failures: unknown[] = [];
  let calls: Call[] = [];
  const contexts: Contexts = new Map();
  let started = 0;
  let wake = (): void => undefined;

  const start = async (job: number): Promise<void> => {
    const lengths = new Map<Adapter, number>();
    contexts.set(job, lengths);
    try {
      await jobs[job](
        (adapter, request) =>
          new Promise((resolve, reject) => {
            lengths.set(adapter, request.prompt.length);
            calls.push({ job, adapter, request, resolve, reject });
            wake();
          }),
      );
    } catch (error) {
      failures.push(error);
    }
    contexts.delete(job);
    wake();
  };

  for (;;) {
    const running = contexts.size;
    // A wave's size would depend on timing if it began while jobs were still ending.
    const refills = refillAt >= concurrency || (running <= refillAt && calls.length === running);
    const end = refills && failures.length === 0 ? Math.min(jobs.length, started + concurrency - running) : started;
    while (started < end) void start(started++);
    if (contexts.size === 0 && (started === jobs.length || failures.length > 0)) break;
    if (calls.length < contexts.size) {
      await new Promise<void>((resolve) => (wake = resolve));
      continue;
    }
    if (calls.length === 0) continue;
    const batch = nextBatch(calls, contexts, decoder.room);
    calls = calls.filter((call) => !batch.includes(call));
    try {
      if (failures.length > 0) throw failures[0];
      const requests = batch.map(({ request }) => request);
      // A job that is answered early steps its environment while the others are still being computed.
      await decoder.generate(batch[0].adapter, requests, (index, generation) => batch[index].resolve(generation));
    } catch (error) {
      failures.push(error);
      for (const call of batch) call.reject(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** Of the first jobs that fit in `room`, the calls to the adapter that has most. The other's batch grows meanwhile. */
function nextBatch(calls: readonly Call[], contexts: Contexts, room: number): Call[] {
  let used = 0;
  const served = calls
    .toSorted((a, b) => a.job - b.job)
    .filter(({ job }, place) => {
      for (const length of contexts.get(job)?.values() ?? []) used += length;
      return place === 0 || used <= room;
    });
  return [...new Set(served.map(({ adapter }) => adapter))]
    .map((adapter) => served.filter((call) => call.adapter === adapter))
    .reduce((largest, group) => (group.length > largest.length ? group : largest));
}

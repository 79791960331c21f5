import type { Workspace } from '../../runs/workspace.ts';
import type { Analyst } from '../analyst/pool.ts';
import type { Chores } from '../chores.ts';
import type { Library } from '../library.ts';
import type { RunReaders } from '../run-reader.ts';
import type { Consultant } from '../consultant.ts';
import type { Dispatcher } from '../scheduler/dispatcher.ts';
import type { Scheduler } from '../scheduler/scheduler.ts';

/** What the services of one Lab share. */
export interface Parts {
  workspace: Workspace;
  library: Library;
  readers: RunReaders;
  scheduler: Scheduler;
  dispatcher: Dispatcher;
  analyst: Analyst;
  chores: Chores;
  /** Two, so that a question about a tokenizer does not wait for a model to load. */
  consultants: Record<'light' | 'heavy', Consultant>;
}

/** A part of the Lab's API, whose methods need not be asynchronous. */
export type Service<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer List) => Promise<infer Value>
    ? (...args: List) => Value | Promise<Value>
    : never;
};

/** Makes every throw a rejection, as the callers of an asynchronous API expect. */
export function asApi<Api>(service: Service<Api>): Api {
  const methods = Object.entries(service) as [string, (...args: unknown[]) => unknown][];
  return Object.fromEntries(methods.map(([name, call]) => [name, async (...args: unknown[]) => call(...args)])) as Api;
}

import { pathToFileURL } from 'node:url';
import type { Piscina } from 'piscina';
import { entryPath } from '../../io/package.ts';
import type { Tasks } from './worker.ts';

const IDLE_MILLISECONDS = 60_000;

/** Statistics and drawing take seconds, so they have threads of their own, and the lab goes on answering. */
export class Analyst {
  private pool?: Promise<Piscina>;

  async ask<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const filename = pathToFileURL(entryPath('analyst')).href;
    this.pool ??= import('piscina').then(
      ({ Piscina }) => new Piscina({ filename, minThreads: 0, maxThreads: 2, idleTimeout: IDLE_MILLISECONDS }),
    );
    return (await this.pool).run({ name, args });
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}

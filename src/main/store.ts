import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import { Low } from 'lowdb';
import { lock } from 'proper-lockfile';
import type { z } from 'zod';
import { readJson, refuseNewer } from '../runs/files.ts';

const PATIENCE = { retries: 1200, minTimeout: 50, factor: 1 };

/** A versioned lowdb file that the app and any number of commands share. */
export class Store<Data extends { version: number }> {
  private readonly db: Low<Data>;

  /** `fresh` gives what stands for a file that is missing or damaged. */
  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<Data>,
    private readonly fresh: () => Data,
  ) {
    const write = (data: Data): Promise<void> => {
      // Not all of it can be rebuilt, so a damaged file is kept for its owner to salvage.
      if (existsSync(path) && !this.stored()) copyFileSync(path, path.replace(/\.json$/, `.damaged-${Date.now()}$&`));
      return writeFile(path, JSON.stringify(data));
    };
    this.db = new Low({ read: () => Promise.resolve(this.read()), write }, fresh());
  }

  read(): Data {
    return this.stored() ?? this.fresh();
  }

  /** lowdb allows one writer, so this waits for any other. */
  async change<Value>(update: (data: Data) => Value | Promise<Value>): Promise<Value> {
    mkdirSync(dirname(this.path), { recursive: true });
    return this.changeWith(await lock(this.path, { realpath: false, retries: PATIENCE }), update);
  }

  /** For a change that a later call can make as well: it never waits. */
  async changeIfFree(update: (data: Data) => unknown): Promise<void> {
    const release = await lock(this.path, { realpath: false }).catch(() => undefined);
    if (release) await this.changeWith(release, update);
  }

  private stored(): Data | undefined {
    const stored = readJson(this.path);
    refuseNewer(stored, this.db.data.version, this.path);
    return stored === undefined ? undefined : this.schema.safeParse(stored).data;
  }

  private async changeWith<Value>(
    release: () => Promise<void>,
    update: (data: Data) => Value | Promise<Value>,
  ): Promise<Value> {
    try {
      await this.db.read();
      const value = await update(this.db.data);
      await this.db.write();
      return value;
    } finally {
      await release();
    }
  }
}

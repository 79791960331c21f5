import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Low } from 'lowdb';
import { lock } from 'proper-lockfile';
import type { z } from 'zod';
import { isDiskFull } from '../contract/errors.ts';
import { writeAtomically } from '../io/atomic.ts';
import { readJson, refuseNewer } from '../runs/files.ts';

/** By default a lock that went stale, as when a laptop sleeps, ends the process. Writes are atomic either way. */
const LOCK = { realpath: false, onCompromised: (): void => undefined };
const PATIENCE = { retries: 1200, minTimeout: 50, factor: 1 };

export function damagedFiles(home: string): string[] {
  const names = existsSync(home) ? readdirSync(home) : [];
  return names.filter((name) => /\.damaged-\d+\.json$/.test(name)).map((name) => join(home, name));
}

/** A versioned lowdb file that the app and any number of commands share. */
export class Store<Data extends { version: number }> {
  private readonly db: Low<Data>;
  private warned = false;
  /** As the latest `read` found it. */
  damaged = false;

  /** `fresh` gives what stands for a file that is missing, or is damaged and has no backup. */
  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<Data>,
    private readonly fresh: () => Data,
  ) {
    const write = async (data: Data): Promise<void> => {
      // It may be someone's edit, so a damaged file is kept for its owner to salvage.
      if (existsSync(path) && !this.stored()) copyFileSync(path, this.beside(`damaged-${Date.now()}`));
      for (const file of [path, this.beside('backup')]) writeAtomically(file, JSON.stringify(data));
    };
    this.db = new Low({ read: () => Promise.resolve(this.read()), write }, fresh());
  }

  read(): Data {
    const stored = existsSync(this.path) ? this.stored() : this.fresh();
    this.damaged = !stored;
    if (stored) return stored;
    const backup = this.stored(this.beside('backup'));
    const remedy = backup ? 'goes on from its backup' : 'starts it afresh';
    if (!this.warned) console.error(`${this.path} is damaged, so the lab ${remedy} and keeps the damaged file.`);
    this.warned = true;
    return backup ?? this.fresh();
  }

  /** lowdb allows one writer, so this waits for any other. */
  async change<Value>(update: (data: Data) => Value | Promise<Value>): Promise<Value> {
    mkdirSync(dirname(this.path), { recursive: true });
    return this.changeWith(await lock(this.path, { ...LOCK, retries: PATIENCE }), update);
  }

  /** For a change that a later call can make as well: it never waits, and a full disk does not fail it. */
  async changeIfFree(update: (data: Data) => unknown): Promise<void> {
    const release = await lock(this.path, LOCK).catch(() => undefined);
    if (!release) return;
    await this.changeWith(release, update).catch((error: unknown) => {
      if (!isDiskFull(error)) throw error;
    });
  }

  private beside(kind: string): string {
    return this.path.replace(/\.json$/, `.${kind}$&`);
  }

  private stored(path = this.path): Data | undefined {
    const stored = readJson(path);
    refuseNewer(stored, this.db.data.version, path);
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
      await release().catch(() => undefined);
    }
  }
}

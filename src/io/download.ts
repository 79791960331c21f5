import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { InputError, messageOf } from '../contract/errors.ts';
import { sizeOf } from './paths.ts';

export interface DownloadOptions {
  sha256?: string;
  /** `fetch` drops an `authorization` header when a redirect leaves the origin. */
  headers?: Record<string, string>;
  /** The total is 0 when the server does not give it. Throwing from here ends the download, and keeps what came. */
  onProgress?(doneBytes: number, totalBytes: number): void;
}

/** Tries in a row that bring no new byte. */
const TRIES = 3;
const RETRY_MILLISECONDS = 300;

/** A failure that another try may get past. */
class Interruption extends Error {}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function networkReason(error: unknown): string {
  return (error instanceof Error && error.cause ? messageOf(error.cause) : '') || messageOf(error);
}

function interrupt(error: unknown): never {
  throw new Interruption(networkReason(error));
}

async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Brings `partial` to the whole file, from where it ends if the server allows. */
async function fetchRest(url: string, partial: string, options: DownloadOptions): Promise<void> {
  const held = sizeOf(partial);
  // Ranges and lengths count encoded bytes, so the file must come as it is.
  const headers = { ...options.headers, 'accept-encoding': 'identity', ...(held > 0 && { range: `bytes=${held}-` }) };
  const response = await fetch(url, { headers }).catch(interrupt);
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    if (response.status === 416) await rm(partial, { force: true });
    const reason = `the server answered ${response.status}`;
    if (response.status === 416 || response.status === 429 || response.status >= 500) throw new Interruption(reason);
    throw new InputError(`Could not download ${url}: ${reason}.`);
  }

  let done = response.status === 206 ? held : 0;
  const length = response.headers.get('content-length');
  const total = length === null ? 0 : done + Number(length);
  const reader = response.body.getReader();
  const file = await open(partial, done > 0 ? 'a' : 'w');
  try {
    for (;;) {
      const { value } = await reader.read().catch(interrupt);
      if (!value) break;
      await file.appendFile(value);
      done += value.length;
      options.onProgress?.(done, total);
    }
    await file.sync();
  } finally {
    await file.close();
    // Cancelling a broken stream only repeats the error that is already on its way.
    await reader.cancel().catch(() => undefined);
  }
}

async function fetchWithRetries(url: string, partial: string, options: DownloadOptions): Promise<void> {
  for (let tries = 1, most = sizeOf(partial); ; tries++) {
    try {
      return await fetchRest(url, partial, options);
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      if (sizeOf(partial) > most) [tries, most] = [0, sizeOf(partial)];
      if (tries === TRIES) {
        throw new InputError(`Could not download ${url}: ${error.message}. Check the connection and try again.`);
      }
      await sleep(RETRY_MILLISECONDS * tries);
    }
  }
}

/** Does nothing if `destination` exists: it appears only once it is whole and checked. */
export async function download(url: string, destination: string, options: DownloadOptions = {}): Promise<void> {
  if (existsSync(destination)) return;
  await mkdir(dirname(destination), { recursive: true });
  const partial = `${destination}.part`;
  const release = await lock(partial, {
    realpath: false,
    retries: { forever: true, minTimeout: 200, maxTimeout: 1000 },
  });
  try {
    // Another process may have fetched it while this one waited for the lock.
    if (existsSync(destination)) return;
    await fetchWithRetries(url, partial, options);
    if (options.sha256 && (await sha256Of(partial)) !== options.sha256) {
      await rm(partial);
      throw new InputError(`Could not download ${url}: what came has the wrong SHA-256, and was dropped. Try again.`);
    }
    await rename(partial, destination);
  } finally {
    await release();
  }
}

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
  /** Git's name for the content, which is all that Hugging Face gives for a small file. */
  gitSha1?: string;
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

async function hasRightHash(path: string, { sha256, gitSha1 }: DownloadOptions): Promise<boolean> {
  if (!sha256 && !gitSha1) return true;
  const hash = sha256 ? createHash('sha256') : createHash('sha1').update(`blob ${sizeOf(path)}\0`);
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex') === (sha256 ?? gitSha1);
}

/** Brings `partial` to the whole file, from where it ends if the server allows. */
async function fetchRest(url: string, partial: string, options: DownloadOptions): Promise<void> {
  const held = sizeOf(partial);
  // Ranges and lengths count encoded bytes, so the file must come as it is.
  const headers = { ...options.headers, 'accept-encoding': 'identity', ...(held > 0 && { range: `bytes=${held}-` }) };
  const response = await fetch(url, { headers }).catch(interrupt);
  const { status } = response;
  const range = response.headers.get('content-range');
  const misfits = status === 416 || (status === 206 && range !== null && !range.startsWith(`bytes ${held}-`));
  if (!response.ok || !response.body || misfits) {
    await response.body?.cancel();
    // An earlier try was cut off after its last byte.
    if (status === 416 && range === `bytes */${held}`) return;
    if (misfits) await rm(partial, { force: true });
    const reason = `the server answered ${status}`;
    if (misfits || status === 429 || status >= 500) throw new Interruption(reason);
    throw new InputError(`Could not download ${url}: ${reason}.`);
  }

  let done = status === 206 ? held : 0;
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
    // The default ends the process, as when a laptop wakes. A second writer is caught by the check of the file.
    onCompromised: () => undefined,
  });
  try {
    // Another process may have fetched it while this one waited for the lock.
    if (existsSync(destination)) return;
    // What an earlier download left may be of another file, so a resumed one gets a second chance from its start.
    for (let chances = sizeOf(partial) > 0 ? 2 : 1; ; chances--) {
      await fetchWithRetries(url, partial, options);
      if (await hasRightHash(partial, options)) break;
      await rm(partial);
      if (chances === 1) {
        throw new InputError(`Could not download ${url}: what came has the wrong hash, and was dropped. Try again.`);
      }
    }
    await rename(partial, destination);
  } finally {
    await release().catch(() => undefined);
  }
}

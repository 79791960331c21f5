import { writeFileSync } from 'node:fs';
import * as atomically from 'atomically';

/**
 * Replaces a file whole or not at all, and makes its folder. `atomically` takes the short write of a full disk for a
 * whole one, so Node fills the temporary file, and leaves it the syncing and a rename that Windows may need retried.
 */
export function writeAtomically(path: string, data: string | Uint8Array, { fsync = true } = {}): void {
  atomically.writeFileSync(path, undefined, { fsync, tmpCreated: (temporary) => writeFileSync(temporary, data) });
}

/** Tells what a killed writer left behind. */
export const isTemporary = (name: string): boolean => /\.tmp-[\da-f]{16}$/.test(name);

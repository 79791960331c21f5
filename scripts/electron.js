import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './setup.js';

export const ELECTRON_PACKAGE = join(ROOT, 'node_modules', 'electron');

/** Electron's binary, if it is on disk. Importing the package would answer too, but starts a download when it is not. */
export function installedElectron() {
  const pointer = join(ELECTRON_PACKAGE, 'path.txt');
  if (!existsSync(pointer)) return undefined;
  const binary = join(ELECTRON_PACKAGE, 'dist', readFileSync(pointer, 'utf8'));
  return existsSync(binary) ? binary : undefined;
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

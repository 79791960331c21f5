import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : findRoot(dirname(folder));
}

/** The same folder whether this file runs from src or from a bundle in out. */
const root = findRoot(dirname(fileURLToPath(import.meta.url)));

/** A file of the installed lab, as in `packagePath('resources', 'presets')`. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

/** Runners and their workers always start from the build, since plain Node reads no TypeScript. */
export function entryPath(name: 'batch' | 'probe' | 'runner' | 'worker' | 'keeper' | 'analyst'): string {
  return packagePath('out', 'main', `${name}.js`);
}

/** The Node that a packaged app carries beside its own folder. */
export function bundledNode(): string | undefined {
  const path = packagePath('..', 'node', process.platform === 'win32' ? 'node.exe' : 'node');
  return existsSync(path) ? path : undefined;
}

export function labVersion(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
}

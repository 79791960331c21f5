// The models and the token that Hugging Face's own tools keep on this machine.
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { hubCache, hubTokenPath } from './hub.ts';

const PREFIX = 'models--';

function modelFolders(): Map<string, string> {
  const names = existsSync(hubCache()) ? readdirSync(hubCache()) : [];
  const models = names.filter((name) => name.startsWith(PREFIX)).sort();
  return new Map(models.map((name) => [name.slice(PREFIX.length).replace('--', '/'), join(hubCache(), name)]));
}

export function cachedModels(): { id: string; bytes: number; hasWeights: boolean }[] {
  return [...modelFolders()].map(([id, folder]) => {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const sizes = files.map((file) => lstatSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0);
    return {
      id,
      bytes: sizes.reduce((sum, size) => sum + size, 0),
      hasWeights: files.some((file) => file.endsWith('.safetensors')),
    };
  });
}

export function deleteCachedModel(id: string): void {
  const folder = modelFolders().get(id);
  if (!folder) throw new InputError(`The model ${id} is not on this disk.`);
  rmSync(folder, { recursive: true });
}

export function hasHubToken(): boolean {
  return Boolean(process.env.HF_TOKEN?.trim()) || existsSync(hubTokenPath());
}

/** An empty one removes it. */
export function saveHubToken(token: string): void {
  if (process.env.HF_TOKEN?.trim())
    throw new InputError('HF_TOKEN is set where the lab was started, and overrides any other.');
  // Removed first, since a file that exists would keep its mode.
  rmSync(hubTokenPath(), { force: true });
  if (!token) return;
  mkdirSync(dirname(hubTokenPath()), { recursive: true });
  writeFileSync(hubTokenPath(), token, { mode: 0o600 });
}

import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { EXAMPLE_LIMITS, isExample } from '../contract/example.ts';
import { packagePath } from '../io/package.ts';
import { workspaceAt, type Workspace } from '../runs/workspace.ts';

/** A workspace among the lab's own files, which is only ever read. */
export const shippedExample = (): Workspace => workspaceAt(packagePath('resources', 'example'));

/** Adds what the workspace lacks of it. The grid comes last, so that it never shows with cells missing. */
export function addExample(workspace: Workspace): void {
  for (const part of ['runs', 'grids'] as const)
    cpSync(shippedExample()[part], workspace[part], { recursive: true, force: false });
}

export function removeExample({ grids, runs }: Workspace): void {
  for (const folder of [grids, runs].filter(existsSync))
    for (const name of readdirSync(folder).filter(isExample)) rmSync(join(folder, name), { recursive: true });
}

/** For whatever would train, or need an agent. */
export function refuseExample(id: string): void {
  if (isExample(id)) throw new InputError(EXAMPLE_LIMITS);
}

// What is deleted moves to trash/<kind>.<time>.<name>, and stays until the trash is emptied.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { discardableSchema, type Discardable, type Discarded } from '../contract/api/machine.ts';
import { InputError } from '../contract/errors.ts';
import { isLive } from '../contract/run.ts';
import { datasetNames } from '../datasets/store.ts';
import { runStatus } from '../runs/attempts.ts';
import { findRunFolder } from '../runs/folder.ts';
import type { Workspace } from '../runs/workspace.ts';
import { findRuns } from './grids.ts';

/** Newest first. */
export function listTrash({ trash }: Workspace): Discarded[] {
  const entries = (existsSync(trash) ? readdirSync(trash) : []).flatMap((ticket) => {
    const [, kind, time, name] = /^(\w+)\.(\d+)\.(.+)$/.exec(ticket) ?? [];
    const known = discardableSchema.safeParse(kind).data;
    return known ? { time: Number(time), discarded: { kind: known, name, ticket } } : [];
  });
  return entries.sort((a, b) => b.time - a.time).map(({ discarded }) => discarded);
}

function runAtRest(workspace: Workspace, id: string): string {
  const folder = findRunFolder(workspace.runs, id);
  if (isLive(runStatus(folder).state)) throw new InputError(`Run ${folder.id} is at work. Stop it first.`);
  return folder.id;
}

async function datasetAtRest(workspace: Workspace, name: string): Promise<string> {
  if (!(await datasetNames(workspace.datasets)).includes(name))
    throw new InputError(`There is no dataset named ${name}.`);
  const user = findRuns(workspace).find(({ state, experiment }) => isLive(state) && experiment.data.dataset === name);
  if (user) throw new InputError(`Run ${user.folder.id} trains on ${name}. Stop it first.`);
  return name;
}

export async function discard(workspace: Workspace, kind: Discardable, given: string[]): Promise<Discarded[]> {
  const names = await Promise.all(given.map((name) => (kind === 'runs' ? runAtRest : datasetAtRest)(workspace, name)));
  mkdirSync(workspace.trash, { recursive: true });
  return [...new Set(names)].map((name) => {
    const ticket = `${kind}.${Date.now()}.${name}`;
    renameSync(join(workspace[kind], name), join(workspace.trash, ticket));
    return { kind, name, ticket };
  });
}

/** By its ticket, or the newest of that name. */
export function restore(workspace: Workspace, reference: string): Discarded {
  const found = listTrash(workspace).find(({ ticket, name }) => ticket === reference || name === reference);
  if (!found) throw new InputError(`The trash holds no ${JSON.stringify(reference)}.`);
  const place = join(workspace[found.kind], found.name);
  if (existsSync(place)) throw new InputError(`Another ${found.name} has taken its place. Delete that one first.`);
  mkdirSync(workspace[found.kind], { recursive: true });
  renameSync(join(workspace.trash, found.ticket), place);
  return found;
}

export function emptyTrash(workspace: Workspace): void {
  for (const { ticket } of listTrash(workspace)) rmSync(join(workspace.trash, ticket), { recursive: true });
}

// A keeper is a small process that starts waiting jobs after the app or command that queued them has gone. It has that
// one's environment, so that keys and tokens reach a job without being stored.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../io/atomic.ts';
import { entryPath } from '../../io/package.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { nodePath } from '../runners.ts';

const SILENCE_MILLISECONDS = 15_000;

const pulsePath = ({ home }: Workspace, keeper: string): string => join(home, 'keepers', keeper);

export function pulse(workspace: Workspace, keeper: string): void {
  writeAtomically(pulsePath(workspace, keeper), '', { fsync: false });
}

export function keeperLives(workspace: Workspace, keeper: string): boolean {
  const pulsedAt = statSync(pulsePath(workspace, keeper), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - pulsedAt < SILENCE_MILLISECONDS;
}

export function retire(workspace: Workspace, keeper: string): void {
  rmSync(pulsePath(workspace, keeper), { force: true });
}

export function startKeeper(workspace: Workspace): string {
  const keeper = randomUUID();
  pulse(workspace, keeper);
  spawn(nodePath(), [entryPath('keeper'), workspace.home, keeper], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => retire(workspace, keeper))
    .unref();
  return keeper;
}

import { join, resolve } from 'node:path';
import { preferencesSchema, type Preferences } from '../contract/preferences.ts';
import { expandHome } from '../io/paths.ts';
import type { Workspace } from '../runs/workspace.ts';
import { applyOverrides, type Override } from './settings.ts';
import { Store } from './store.ts';

const VARIABLES = { alfworldGames: 'ALFWORLD_DATA', scienceworldJar: 'SCIENCEWORLD_JAR' } as const;
const givenByUser = new Set(Object.values(VARIABLES).filter((name) => process.env[name]));

function storeOf({ home }: Workspace): Store<Preferences> {
  return new Store(join(home, 'preferences.json'), preferencesSchema, () => preferencesSchema.parse({}));
}

export function readPreferences(workspace: Workspace): Preferences {
  return storeOf(workspace).read();
}

/** Benchmarks find their data through the environment, which runners inherit. */
export function adoptPreferences(workspace: Workspace): void {
  const { benchmarks } = readPreferences(workspace);
  for (const [key, name] of Object.entries(VARIABLES)) {
    const path = benchmarks[key as keyof typeof VARIABLES];
    if (!givenByUser.has(name)) process.env[name] = path ? resolve(workspace.home, expandHome(path)) : '';
  }
}

/** Null puts a preference back to its default. */
export async function changePreferences(workspace: Workspace, overrides: Override[]): Promise<Preferences> {
  const preferences = await storeOf(workspace).change((held) =>
    Object.assign(held, applyOverrides(preferencesSchema, held, overrides)),
  );
  adoptPreferences(workspace);
  return preferences;
}

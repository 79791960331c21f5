import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Benchmark, BenchmarkHost, Check, Task } from '../../contract/benchmark.ts';
import { alfworldSettings, type AlfworldSettings } from '../../contract/benchmarks/alfworld.ts';
import { InputError, messageOf } from '../../contract/errors.ts';
import { seedOf } from '../../contract/random.ts';
import { download } from '../../io/download.ts';
import { demonstrate } from './demonstration.ts';
import { execute } from './expert.ts';
import { parseGame } from './game.ts';
import { openLibrary, playableGames, SPLIT_FOLDERS, type Library } from './library.ts';
import { parseSubgoal } from './subgoals.ts';
import { World } from './world.ts';

const RULES_VERSION = 1;

const NO_GAMES =
  'No ALFWorld games were found. Set benchmark.download to true to download the official archive, ' +
  'or point benchmark.games or ALFWORLD_DATA at a folder or zip that holds json_2.1.1.';

/** With no games on the machine, a task that brings its own `source` still opens; all else says how to get them. */
export async function loadAlfworld(settings: AlfworldSettings, host: BenchmarkHost): Promise<Benchmark> {
  const found = await findLibrary(settings, host);
  const library = (): Library => {
    if (found) return found;
    throw new InputError(NO_GAMES);
  };
  const open = async ({ id, source }: Task): Promise<World> =>
    new World(parseGame(id, source ?? (await library().read(id))));
  return {
    version: `alfworld ${RULES_VERSION}${found ? `, ${await dialectOf(found)}` : ''}`,
    tasks: async (split) => (await playableGames(library(), split, host)).map((id) => ({ id })),
    open,
    demonstrate: async (task, options) => demonstrate(task.id, await open(task), options),
    *follow(text, observation) {
      const subgoal = parseSubgoal(text.trim());
      if (subgoal) yield* execute(subgoal, observation);
    },
    close: () => found?.close(),
  };
}

export async function checkAlfworld(host: BenchmarkHost): Promise<Check[]> {
  const name = 'ALFWorld games';
  let library: Library | undefined;
  try {
    library = await findLibrary(alfworldSettings.parse({ name: 'alfworld' }), host);
    if (!library) return [{ name, ok: false, detail: NO_GAMES }];
    const { path, ids } = library;
    const missing = Object.values(SPLIT_FOLDERS).filter((folder) => !ids.some((id) => id.startsWith(`${folder}/`)));
    const summary = `${ids.length} game files in ${path}, ${await dialectOf(library)}`;
    const ok = missing.length === 0;
    return [{ name, ok, detail: ok ? summary : `${summary}, but none in ${missing.join(', ')}` }];
  } catch (error) {
    return [{ name, ok: false, detail: messageOf(error) }];
  } finally {
    library?.close();
  }
}

async function dialectOf(library: Library): Promise<string> {
  // Test games sort last, and every one of them is playable.
  const id = library.ids.toSorted().at(-1)!;
  return `${parseGame(id, await library.read(id)).dialect} dialect`;
}

async function findLibrary(settings: AlfworldSettings, host: BenchmarkHost): Promise<Library | undefined> {
  if (settings.games) return requireLibrary(settings.games);
  const archive = join(host.dataFolder, 'alfworld', `games-${seedOf(settings.downloadUrl).toString(16)}.zip`);
  for (const path of [process.env.ALFWORLD_DATA || join(homedir(), '.cache', 'alfworld'), archive]) {
    const library = await openLibrary(path);
    if (library) return library;
  }
  if (!settings.download) return undefined;
  await download(settings.downloadUrl, archive, {
    onProgress: (done, total) => host.onProgress?.('Downloading ALFWorld', done, total),
  });
  return requireLibrary(archive).catch(async (error: unknown) => {
    await rm(archive);
    throw new InputError(`${settings.downloadUrl} did not give ALFWorld's games. ${messageOf(error)}`);
  });
}

async function requireLibrary(path: string): Promise<Library> {
  const library = await openLibrary(path);
  if (library) return library;
  throw new InputError(
    `No ALFWorld games are at ${path}. Choose the folder or zip that holds json_2.1.1/<split>/<task>/<trial>/game.tw-pddl.`,
  );
}

import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseGame, type Game } from '../../src/benchmarks/alfworld/game.ts';
import { openLibrary, playableGames } from '../../src/benchmarks/alfworld/library.ts';
import type { Split } from '../../src/contract/benchmark.ts';

/** The playable games of some splits, up to `limit` of each. */
export async function* gamesAt(
  path: string,
  splits: Split[],
  limit = Infinity,
): AsyncGenerator<{ id: string; content: string; game: Game }> {
  const library = await openLibrary(path);
  if (!library) throw new Error(`No games at ${path}`);
  for (const split of splits) {
    const ids = await playableGames(library, split, { dataFolder: join(tmpdir(), 'multi2-bench') });
    for (const id of ids.slice(0, limit)) {
      const content = await library.read(id);
      yield { id, content, game: parseGame(id, content) };
    }
  }
  library.close();
}

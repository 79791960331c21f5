import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { demonstrate } from '../../src/benchmarks/alfworld/demonstration.ts';
import { parseGame } from '../../src/benchmarks/alfworld/game.ts';
import { openLibrary, playableGames } from '../../src/benchmarks/alfworld/library.ts';
import { World } from '../../src/benchmarks/alfworld/world.ts';

const data = process.env.MULTI2_TEST_DATA;
const path = (file) => join(data, 'alfworld', file);

describe.skipIf(!data)('public recordings (skipped unless MULTI2_TEST_DATA names their folder)', () => {
  let dataFolder, library;
  const gameOf = async (id) => parseGame(id, await library.read(id));
  const idsOf = (split) => playableGames(library, split, { dataFolder });

  beforeAll(async () => {
    dataFolder = mkdtempSync(join(tmpdir(), 'multi2-test-'));
    execFileSync('tar', ['-xf', path('games.tar.xz'), '-C', dataFolder]);
    library = await openLibrary(dataFolder);
  });
  afterAll(() => rmSync(dataFolder, { recursive: true }));

  it('replays all 3,554 expert episodes to a win, arrival sentences aside', { timeout: 300_000 }, async () => {
    const lines = String(gunzipSync(readFileSync(path('train-expert.jsonl.gz'))))
      .trim()
      .split('\n');
    const differing = [];
    for (const { game, conversations } of lines.map((line) => JSON.parse(line))) {
      const world = new World(await gameOf(game));
      const said = (who) => conversations.filter(({ from }) => from === who).map(({ value }) => value);
      const outcomes = said('gpt').map((command) => world.step(command));
      const seen = [
        world.intro,
        ...outcomes.map(({ observation }) => observation.replace(/^You arrive at loc \d+\. /, '')),
      ];
      if (!outcomes.at(-1).done || said('human').some((text, turn) => text !== seen[turn])) differing.push(game);
    }
    expect([lines.length, differing]).toEqual([3554, []]);
  });

  it('replays the 28 raw episodes byte for byte', async () => {
    const games = await Promise.all((await idsOf('ood')).map(gameOf));
    const replays = JSON.parse(readFileSync(path('unseen-llm-failures.json'), 'utf8')).filter(
      ({ initial_obs, steps }) =>
        games
          .map((game) => new World(game))
          .filter(({ intro }) => intro === initial_obs)
          .some((world) => steps.every((step) => world.step(step.action_taken).observation === step.next_observation)),
    );
    expect(replays).toHaveLength(28);
  });

  it('has an expert that wins at least 99% of the 274 evaluation games', async () => {
    const ids = [...(await idsOf('id')), ...(await idsOf('ood'))];
    let won = 0;
    for (const id of ids) won += demonstrate(id, new World(await gameOf(id)), { seed: 0, mistakeRate: 0 }).score;
    expect(ids).toHaveLength(274);
    expect(won / ids.length).toBeGreaterThanOrEqual(0.99);
  });
});

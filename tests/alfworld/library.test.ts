import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ZipFile } from 'yazl';
import { checkAlfworld, loadAlfworld } from '../../src/benchmarks/alfworld/index.ts';
import { alfworldSettings } from '../../src/contract/benchmarks/alfworld.ts';
import { localServer } from '../support/hub.ts';
import { scratchFolder } from '../support/scratch.ts';
import { kitchen } from './kitchen.ts';

const FILES = Object.entries({
  'train/heat/trial_T1': kitchen(),
  'train/heat/trial_T2': kitchen({ solvable: false }),
  'train/heat-AppleSliced/trial_T3': kitchen(),
  'valid_train/heat/trial_T4': kitchen(),
  'valid_seen/heat/trial_T5': kitchen(),
  'valid_unseen/heat/trial_T6': kitchen(),
}).map(([id, content]) => [`json_2.1.1/${id}/game.tw-pddl`, content]);

function gamesFolder() {
  const folder = scratchFolder();
  for (const [name, content] of FILES) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function gamesZip() {
  const zip = new ZipFile();
  for (const [name, content] of FILES) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

async function splitsOf(settings: object, host = { dataFolder: scratchFolder() }) {
  const benchmark = await loadAlfworld(alfworldSettings.parse({ name: 'alfworld', ...settings }), host);
  try {
    const tasks = await Promise.all((['train', 'validation', 'id', 'ood'] as const).map(benchmark.tasks));
    expect((await benchmark.open(tasks[3][0])).task).toMatch(/^heat some apple/);
    return tasks.map((split) => split.map(({ id }) => id.slice(-2)).join());
  } finally {
    await benchmark.close?.();
  }
}

const PLAYABLE = ['T1', 'T4', 'T5', 'T6'];

beforeEach(() => void vi.stubEnv('ALFWORLD_DATA', scratchFolder()));
afterEach(() => void vi.unstubAllEnvs());

it('finds the playable games in a folder, in a zip and through ALFWORLD_DATA', async () => {
  const zip = join(scratchFolder(), 'my games.zip');
  writeFileSync(zip, await gamesZip());
  expect(await splitsOf({ games: gamesFolder() })).toEqual(PLAYABLE);
  expect(await splitsOf({ games: zip })).toEqual(PLAYABLE);
  vi.stubEnv('ALFWORLD_DATA', gamesFolder());
  expect(await splitsOf({})).toEqual(PLAYABLE);
});

it('says how to get games when there are none', async () => {
  await expect(splitsOf({})).rejects.toThrow(/benchmark\.download/);
  await expect(splitsOf({ games: scratchFolder() })).rejects.toThrow(/No ALFWorld games are at/);
  expect(await checkAlfworld({ dataFolder: scratchFolder() })).toMatchObject([{ ok: false }]);
});

it('downloads the archive once, and keeps nothing that is not one', async () => {
  const [zip, requests] = [await gamesZip(), [] as string[]];
  const { url } = await localServer((request, response) => {
    requests.push(request.url ?? '');
    response.end(request.url === '/games.zip' ? zip : '<html>Sign in</html>');
  });
  const host = { dataFolder: scratchFolder() };
  await expect(splitsOf({ download: true, downloadUrl: `${url}/page` }, host)).rejects.toThrow(/did not give/);
  expect(readdirSync(join(host.dataFolder, 'alfworld'))).toEqual([]);
  for (const download of [true, false]) {
    expect(await splitsOf({ download, downloadUrl: `${url}/games.zip` }, host)).toEqual(PLAYABLE);
  }
  expect(requests).toEqual(['/page', '/games.zip']);
});

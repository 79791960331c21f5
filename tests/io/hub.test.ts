import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { hubFile } from '../../src/io/hub.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { locateModel, prepareModel } from '../../src/workers/prepare-model.ts';
import {
  fakeHub,
  FIRST_COMMIT,
  hubEnvironment,
  SECOND_COMMIT,
  sha256,
  TINY_FILES,
  type FakeRepo,
} from '../support/hub.ts';
import { scratchFolder } from '../support/scratch.ts';

afterEach(() => vi.unstubAllEnvs());

async function hubWith(repo: FakeRepo) {
  const hub = await fakeHub({ 'lab/model': repo });
  const home = scratchFolder();
  for (const [name, value] of Object.entries(hubEnvironment(hub.url, home))) vi.stubEnv(name, value);
  return { ...hub, home };
}

const get = (file: string, revision?: string) => hubFile({ repo: 'lab/model', kind: 'model', file, revision });
const weights = { commits: { [FIRST_COMMIT]: { 'model.safetensors': 'weights' } } };

test("fills the cache in Python's layout", async () => {
  const { home } = await hubWith(weights);
  const repo = join(home, 'hub', 'models--lab--model');
  const path = await get('model.safetensors');
  expect(path).toBe(join(repo, 'snapshots', FIRST_COMMIT, 'model.safetensors'));
  expect(realpathSync(path!)).toBe(join(repo, 'blobs', sha256('weights')));
  expect(readFileSync(join(repo, 'refs', 'main'), 'utf8')).toBe(FIRST_COMMIT);
  expect(await get('absent.json')).toBeUndefined();
});

test("the token file's token reaches the hub, and not the host that it redirects to", async () => {
  const { home, requests } = await hubWith({ ...weights, token: 'hf_test' });
  await expect(get('model.safetensors')).rejects.toThrow(/is gated.*HF_TOKEN/);
  writeFileSync(join(home, 'token'), 'hf_test\r\n');
  await get('model.safetensors');
  expect(requests.filter(({ origin }) => origin === 'cdn').map(({ authorization }) => authorization)).toEqual([
    undefined,
  ]);
});

test('a malformed token is refused without being quoted', async () => {
  await hubWith(weights);
  vi.stubEnv('HF_TOKEN', 'hf_first\nsecond');
  await expect(get('model.safetensors')).rejects.toThrow(
    'The Hugging Face token holds a space or an unusual character.',
  );
});

test('offline, the cache answers and nothing is asked', async () => {
  const { requests } = await hubWith(weights);
  const path = await get('model.safetensors');
  requests.length = 0;
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await get('model.safetensors')).toBe(path);
  await expect(get('config.json')).rejects.toThrow(/not cached: HF_HUB_OFFLINE/);
  expect(requests).toEqual([]);
});

test.each(['../x', '/x', 'a/../../x', 'a\\x', 'C:x'])('refuses the path %s', async (file) => {
  await hubWith(weights);
  await expect(get(file)).rejects.toThrow(/not a path inside/);
});

describe('a model', () => {
  const sharded = (shard: string) => ({
    ...TINY_FILES,
    'model.safetensors.index.json': JSON.stringify({ weight_map: { a: 'one.safetensors', b: shard } }),
    'one.safetensors': 'one',
    'two.safetensors': 'two',
  });
  const request = (commit: string | null = null) => ({
    model: 'lab/model',
    workspace: workspaceAt(scratchFolder()),
    commit,
  });

  test('comes with its shards, and then needs no hub', async () => {
    const hub = await hubWith({ commits: { [FIRST_COMMIT]: sharded('two.safetensors') } });
    const folder = await prepareModel(request());
    expect(readFileSync(join(folder, 'two.safetensors'), 'utf8')).toBe('two');
    hub.close();
    expect(await prepareModel(request())).toBe(folder);
  });

  test('may name no shard outside itself', async () => {
    await hubWith({ commits: { [FIRST_COMMIT]: sharded('../two.safetensors') } });
    await expect(prepareModel(request())).rejects.toThrow(/outside the model/);
  });

  test('is located without its weights, and loads at a recorded commit after main has moved', async () => {
    const { requests } = await hubWith({
      commits: {
        [FIRST_COMMIT]: { ...TINY_FILES, 'model.safetensors': 'old' },
        [SECOND_COMMIT]: { ...TINY_FILES, 'model.safetensors': 'new' },
      },
    });
    expect((await locateModel(request())).commit).toBe(SECOND_COMMIT);
    expect(requests.filter(({ method }) => method === 'GET').map(({ url }) => url.split('/').at(-1))).toEqual([
      'config.json',
    ]);
    expect(readFileSync(join(await prepareModel(request(FIRST_COMMIT)), 'model.safetensors'), 'utf8')).toBe('old');
  });

  test('with no safetensors says so', async () => {
    await hubWith({ commits: { [FIRST_COMMIT]: { ...TINY_FILES, 'pytorch_model.bin': '' } } });
    await expect(locateModel(request())).rejects.toThrow(/has no model.safetensors\./);
  });
});

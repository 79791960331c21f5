import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeHub, FIRST_COMMIT, hubEnvironment, TINY_FILES } from '../support/hub.ts';
import { scratchFolder } from '../support/scratch.ts';
import { jsonLines, multi2 } from './support.ts';

test.each([
  ['a misspelt setting', 'lora.rnak=8', /Did you mean lora\.rank\?/],
  ['an unknown model', 'model=lab/absent', /lab\/absent was not found/],
  ['a missing model folder', 'model=./absent', /no model folder/],
  ['an unsupported model', 'model=lab/gpt2', /gpt2/],
  ['a gated model', 'model=lab/gated', /is gated.*HF_TOKEN/],
  ['a failed download', 'model=lab/broken', /Could not download .*model\.safetensors: the server answered 500/],
  ['an unknown dataset', 'data.dataset=absent', /absent/],
])('%s gives one message and leaves no run', async (_, assignment, message) => {
  const commits = { [FIRST_COMMIT]: { ...TINY_FILES, 'model.safetensors': 'weights' } };
  const hub = await fakeHub({
    'lab/gpt2': { commits: { [FIRST_COMMIT]: { ...commits[FIRST_COMMIT], 'config.json': '{"model_type": "gpt2"}' } } },
    'lab/gated': { commits, token: 'hf_other' },
    'lab/broken': { commits, brokenWeights: true },
  });
  const home = scratchFolder();
  const env = hubEnvironment(hub.url, scratchFolder());
  const { code, stdout, stderr } = await multi2(home, ['run', 'smoke', '--json', '--set', assignment], { env });
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr.slice(stderr.indexOf('error: ')).trimEnd().split('\n')).toEqual([expect.stringMatching(message)]);
  expect(existsSync(join(home, 'runs')) ? readdirSync(join(home, 'runs')) : []).toEqual([]);
});

test('an unknown option exits 2', async () => {
  expect(await multi2(scratchFolder(), ['runs', '--jsno'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--json'),
  });
});

test('play takes a task file and commands as people save them, up to the end of the episode', async () => {
  const home = scratchFolder();
  const task = 'Crafting commands:\ncraft 4 oak planks using 1 oak logs\n\nGoal: craft oak planks.';
  writeFileSync(join(home, 'task.txt'), `\uFEFF${task.replaceAll('\n', '\r\n')}\r\n`);
  const input = '\uFEFFget 1 oak logs\r\n\r\ncraft 4 oak planks using 1 oak logs\r\ninventory\r\n';
  expect(await jsonLines(home, ['play', 'textcraft', 'task.txt'], { input, cwd: home })).toMatchObject([
    { observation: task, score: 0, done: false },
    { observation: 'Got 1 oak logs', score: 0, done: false },
    { score: 1, done: true },
  ]);
  const { stdout } = await multi2(home, ['play', 'textcraft', 'task.txt'], { input: '\x1b[2Jdance\n', cwd: home });
  expect(stdout).toContain('\\u001b[2Jdance');
  expect(stdout).not.toContain('\x1b');
});

test("settings lists a benchmark's own among the rest, with their defaults", async () => {
  const [settings] = await jsonLines(scratchFolder(), ['settings', 'alfworld']);
  expect(settings).toContainEqual({ path: 'offline.lambda', default: 7, help: expect.stringContaining('Paper: 7') });
  expect(settings).toContainEqual(expect.objectContaining({ path: 'benchmark.download', default: false }));
});

test('doctor loads the runtime and checks the benchmarks', async () => {
  const { checks } = JSON.parse((await multi2(scratchFolder(), ['doctor', '--json'])).stdout);
  expect(checks).toContainEqual({ name: 'Runtime', ok: true, detail: expect.stringMatching(/onnxruntime \d/) });
  expect(checks).toContainEqual(expect.objectContaining({ name: expect.stringMatching(/textcraft/i), ok: true }));
});

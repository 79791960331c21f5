import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadModule } from '../../src/benchmarks/module/index.ts';
import { moduleSettings } from '../../src/contract/benchmarks/module.ts';
import { episodeSchema } from '../../src/contract/episode.ts';
import { experimentSchema } from '../../src/contract/experiment.ts';

const scratch = mkdtempSync(join(tmpdir(), 'multi2 module-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const load = (settings) => loadModule(moduleSettings.parse({ name: 'module', ...settings }));

function loadSource(source, settings = {}) {
  const path = join(scratch, 'world.mjs');
  writeFileSync(path, source);
  return load({ path, ...settings });
}

const withParts = (parts) => `export default { tasks: () => [], open() {}, ${parts} };`;
const withEnvironment = (parts) => withParts(`open: () => ({ task: 'Win.', observation: '', step() {}, ${parts} })`);

describe('the example', () => {
  const { benchmark: settings } = experimentSchema.parse(parse(readFileSync('examples/courier.yaml', 'utf8')));
  const loadExample = () => load({ ...settings, path: join('examples', settings.path) });

  it('has an expert whose episodes replay, win and meet their sub-goals', async () => {
    const benchmark = await loadExample();
    let mistakes = 0;
    for (const task of [...(await benchmark.tasks('validation')), ...(await benchmark.tasks('ood'))]) {
      const episode = episodeSchema.parse(await benchmark.demonstrate(task, { seed: 0, mistakeRate: 0.3 }));
      const environment = await benchmark.open(task);
      expect(episode).toMatchObject({ taskId: task.id, task: environment.task, score: 1 });
      for (const { subgoal, steps } of episode.segments) {
        const [met, before] = [environment.judge(subgoal), environment.state()];
        expect(met()).toBe(false);
        for (const step of steps) {
          const expected = { observation: step.observation, score: step.score, valid: !step.mistake };
          expect(await environment.step(step.command)).toMatchObject(expected);
          expect(step.finished).toBe(step === steps.at(-1));
          if (step.mistake) mistakes++;
        }
        expect(met()).toBe(true);
        expect(environment.state()).not.toBe(before);
      }
    }
    expect(mistakes).toBeGreaterThan(0);
  });
});

it('loads a file as Windows saves it, and again once edited', async () => {
  const source = (id) =>
    `\uFEFFexport default (options) => ({\r\n tasks: () => [{ id: options.name + ${id} }], open() {} });`;
  const first = await loadSource(source(1), { options: { name: 'a' } });
  const second = await loadSource(source(2), { options: { name: 'b' } });
  expect([await first.tasks('id'), await second.tasks('id')]).toEqual([[{ id: 'a1' }], [{ id: 'b2' }]]);
  expect(second.version).not.toBe(first.version);
  expect(first.demonstrate).toBeUndefined();
});

it('asks for a path that exists', async () => {
  await expect(load({})).rejects.toThrow(/Set benchmark.path/);
  await expect(load({ path: scratch })).rejects.toThrow(/there is none at/);
});

const step = async (benchmark) => (await benchmark.open({ id: 'a' })).step('go');
const tasks = (benchmark) => benchmark.tasks('train');
const demonstrate = (benchmark) => benchmark.demonstrate({ id: 'a' }, { seed: 0, mistakeRate: 0 });
const judge = async (benchmark) => (await benchmark.open({ id: 'a' })).judge('win')();

it.each([
  ['export default {', tasks, 'InputError', /loading failed/],
  ['export const tasks = 1;', tasks, 'InputError', /the default export gave/],
  ['export default { tasks() {} };', tasks, 'InputError', /open: expected a function/],
  [withParts("tasks: () => [{ id: 'a' }, { id: 'a' }]"), tasks, 'InputError', /same id/],
  [withParts('tasks: () => [{ id: 1 }]'), tasks, 'InputError', /tasks\("train"\).*0\.id.*string/],
  [withParts(''), step, 'InputError', /open\("a"\) gave/],
  [withEnvironment("step: () => ({ observation: '', score: 50 })"), step, 'InputError', /full score is 1.*done/],
  [withEnvironment("step: () => ({ observation: '', score: NaN })"), step, 'InputError', /score: .*NaN/],
  [withEnvironment("step() { throw new Error('jam'); }"), step, 'EnvironmentFault', /step\("go"\) failed: jam/],
  [withEnvironment('step: () => new Promise(() => {})'), step, 'EnvironmentFault', /no answer within 2 s/],
  [withEnvironment('judge: () => true'), judge, 'InputError', /judge\(\).*expected a function/],
  [withParts("demonstrate: () => ({ task: 'Win.', segments: [] })"), demonstrate, 'InputError', /segments/],
])('names the fault in %s', async (source, use, name, message) => {
  const using = loadSource(source, { timeoutSeconds: 2 }).then(use);
  await expect(using).rejects.toMatchObject({ name, message: expect.stringMatching(message) });
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { loadAgentgym } from '../../src/benchmarks/agentgym/index.ts';
import { expandSplits } from '../../src/benchmarks/agentgym/splits.ts';
import { agentgymSettings } from '../../src/contract/benchmarks/agentgym.ts';
import { EnvironmentFault, InputError } from '../../src/contract/errors.ts';

const settingsOf = (settings) => agentgymSettings.parse({ name: 'agentgym', ...settings });

/** A server whose task is to count to two. `routes` replaces its answers; one that returns nothing answers by itself. */
async function start(settings = {}, routes = {}) {
  const counts = [];
  const requests = [];
  const answers = {
    '/create': () => ({ id: counts.push(0) - 1 }),
    '/reset': ({ id, data_idx }) => ((counts[id] = 0), { observation: `Count, task ${data_idx}` }),
    '/step': ({ id, action }) =>
      action === 'count'
        ? { observation: `${++counts[id]}`, reward: 0.5, done: counts[id] === 2 }
        : { observation: 'NOTHING happens.', reward: 0, done: false },
    '/close': () => true,
    ...routes,
  };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push([request.url, body]);
    const answer = answers[request.url](body, response);
    if (answer !== undefined) response.end(JSON.stringify(answer));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const benchmark = await loadAgentgym(settingsOf({ url: `http://127.0.0.1:${server.address().port}/`, ...settings }));
  return { benchmark, bodies: (route) => requests.filter(([url]) => url === route).map(([, body]) => body) };
}

it('plays episodes side by side, reuses instances and closes them', async () => {
  const { benchmark, bodies } = await start();
  const [first, second] = [await benchmark.open({ id: '7' }), await benchmark.open({ id: '8' })];
  expect(first).toMatchObject({ task: 'Count, task 7', observation: '' });
  expect(await first.step('count')).toEqual({ observation: '1', score: 0.5, done: false, valid: true });
  expect(await second.step('dance')).toMatchObject({ score: 0, valid: false });
  expect(await first.step('count')).toEqual({ observation: '2', score: 1, done: true, valid: true });
  await first.close();
  expect(await (await benchmark.open({ id: '9' })).step('count')).toMatchObject({ observation: '1', score: 0.5 });
  await expect(first.step('count')).rejects.toThrow(/closed/);
  await benchmark.close();
  expect([bodies('/create').length, bodies('/close').length]).toEqual([2, 2]);
});

it("follows another server's names and scale, and does without /close", async () => {
  const fields = { taskIndex: 'game', task: 'goal', observation: 'state', score: 'points', done: 'over' };
  const { benchmark, bodies } = await start(
    { fields, resetBody: { world_type: 'Text' }, scoring: 'latest', fullScore: 100 },
    {
      '/create': () => 41,
      '/reset': () => ({ goal: 'Boil it.', state: 'Boil it.\nA kitchen.' }),
      '/step': () => ({ state: 'Warm.', points: 70, over: false }),
      '/close': (_, response) => void response.writeHead(404).end(),
    },
  );
  const environment = await benchmark.open({ id: '3' });
  expect(environment).toMatchObject({ task: 'Boil it.', observation: 'A kitchen.' });
  expect(bodies('/reset')).toEqual([{ id: 41, game: 3, world_type: 'Text' }]);
  await environment.step('wait');
  expect((await environment.step('wait')).score).toBe(0.7);
  await benchmark.close();
});

it.each([
  [() => ({ error: 'list index out of range' }), /list index out of range/],
  [(_, response) => void response.writeHead(500).end('broken'), /HTTP 500/],
  [(_, response) => void response.end('<html>'), /JSON/],
  [(_, response) => void response.destroy(), /POST .* failed/],
  [(_, response) => void response.writeHead(307, { location: '/create' }).end(), /redirect/],
  [() => ({ observation: 'x'.repeat(5000) }), /over 4 KB/],
  [(_, response) => void response.write('{'), /no reply within 2 s/],
])('reports broken reply %# as a fault, and goes on with a new instance', async (step, message) => {
  const { benchmark, bodies } = await start({ maxReplyKilobytes: 4, timeoutSeconds: 2 }, { '/step': step });
  const environment = await benchmark.open({ id: '0' });
  const error = await environment.step('count').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(EnvironmentFault);
  expect(error.message).toMatch(message);
  await environment.close();
  await benchmark.open({ id: '0' });
  expect(bodies('/reset').map(({ id }) => id)).toEqual([0, 1]);
});

it.each([
  [{ state: 'a', reward: 0 }, /text in "observation", but it has \["state","reward"\]/],
  [{ observation: 'a', reward: '1', done: true }, /a number in "reward", but it is "1"/],
  [{ observation: 'a', reward: 40, done: true }, /above the full score/],
])('blames the settings for %j', async (reply, message) => {
  const { benchmark } = await start({}, { '/step': () => reply });
  const error = await Promise.resolve((await benchmark.open({ id: '0' })).step('count')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it('refuses a server that cannot start an episode, a bad task and a password', async () => {
  await expect(start({}, { '/create': () => ({ error: 'no' }) })).rejects.toThrow(/Is an AgentGym server running/);
  await expect((await start()).benchmark.open({ id: 'boil:0' })).rejects.toThrow(InputError);
  expect(() => settingsOf({ url: 'http://me:secret@127.0.0.1' })).toThrow(/passwords/);
});

it('expands ranges, and refuses leaks and nonsense', () => {
  const expand = (splits) => expandSplits(settingsOf({ splits }).splits);
  const ids = expand({ ood: '100 - 102, 140' }).ood.map(({ id }) => id);
  expect(ids.sort()).toEqual(['100', '101', '102', '140']);
  expect(() => expand({ ood: '79' })).toThrow(/79 twice: in train and in ood/);
  expect(() => expand({ ood: '200-100' })).toThrow(/backwards/);
  expect(() => expand({ ood: '100-999999999' })).toThrow(/million/);
  expect(() => expand({ ood: '100..200' })).toThrow(/such as/);
});

import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { resolveExperiment } from '../../src/main/settings.ts';
import { runMethod } from '../../src/methods/index.ts';
import { parsePlan } from '../../src/methods/prompting/adapt.ts';
import { localServer } from '../support/hub.ts';
import { BRICKS, brickSlab, SLAB, stepsOf, textcraft } from '../textcraft/support.ts';
import { MemoryJournal } from './toy.ts';

const WIN = ['get 12 brick', BRICKS, BRICKS, BRICKS, SLAB];

afterEach(() => void vi.unstubAllEnvs());

/** Plays brick slab against a server that gives these answers in turn. An array is a status and a body. */
async function play(method: string, answers: (string | [number, string])[], settings: object = {}) {
  const requests = [];
  const { url } = await localServer(async (request, response) => {
    requests.push({ ...JSON.parse(await text(request)), authorization: request.headers.authorization });
    const answer = answers[requests.length - 1];
    if (typeof answer !== 'string') return response.writeHead(answer[0], { 'retry-after': '0.01' }).end(answer[1]);
    response.end(JSON.stringify({ choices: [{ message: { content: answer } }], usage: { total_tokens: 100 } }));
  });
  const game = textcraft();
  const examples = await Promise.all(
    (await game.tasks('train')).slice(0, 5).map((task) => game.demonstrate(task, { seed: 0, mistakeRate: 0 })),
  );
  const experiment = resolveExperiment(
    { method, model: 'served', endpoint: { url, retries: 2 }, evaluation: { splits: ['ood'] }, ...settings },
    [],
  );
  const journal = new MemoryJournal('');
  await runMethod(
    { experiment, model: { stamp: '' }, benchmark: { ...game, tasks: async () => [brickSlab] }, journal },
    examples,
  );
  const prompts = requests.map(({ messages }) => messages.map(({ content }) => content).join('\n'));
  for (const { messages } of requests)
    expect(messages.map(({ role }) => role).join(' ')).toMatch(/^user( assistant user)*$/);
  return { rollout: journal.rollouts[0], requests, prompts };
}

describe('ReAct', () => {
  it('sees two examples and its whole history, and thinks without acting', async () => {
    const { rollout, prompts, requests } = await play('react', ['think: bricks first', 'Get bricks!', ...WIN]);
    expect(prompts[0].match(/New task/g)).toHaveLength(3);
    expect(prompts.at(-1)).toMatch(
      /think: bricks first\nOK\.\nGet bricks!\nCould not execute Get bricks!\nget 12 brick\nGot 12/,
    );
    expect(stepsOf(rollout)[0]).toMatchObject({ thought: 'bricks first', command: 'Get bricks!', valid: false });
    expect(rollout).toMatchObject({ stage: 'prompted', score: 1, usage: { tokens: 700 } });
    expect(requests[0]).toMatchObject({ model: 'served', temperature: 0.7, top_p: 0.9, top_k: 50 });
  });

  it('spends a step on a thought', async () => {
    const { rollout } = await play('react', ['think: hm', ...WIN], { agent: { maxSteps: 5 } });
    expect([rollout.score, stepsOf(rollout).length]).toEqual([0, 4]);
  });

  it('drops its oldest turns when the context overflows, and counts that', async () => {
    const { rollout, prompts } = await play('react', [
      ...WIN.slice(0, 4),
      [400, 'exceeds the available context size'],
      SLAB,
    ]);
    expect([prompts[4], prompts[5]].map((prompt) => prompt.includes('Got 12 brick'))).toEqual([true, false]);
    expect(rollout).toMatchObject({ score: 1, usage: { truncatedCalls: 1 } });
  });
});

describe('Reflexion', () => {
  const failing = (trials: number) =>
    Array.from({ length: trials }, (_, trial) => ['x', 'x', 'x', `lesson ${trial + 1}`]).flat();

  it('ends a trial on a loop, starts afresh with the last three lessons, and counts every call', async () => {
    const { rollout, prompts } = await play('reflexion', [...failing(4), ...WIN]);
    expect(prompts[3]).toMatch(/Could not execute x\n\nThat attempt failed/);
    expect(prompts[16].match(/lesson \d/g)).toEqual(['lesson 2', 'lesson 3', 'lesson 4']);
    expect(prompts[16]).not.toContain('Could not execute x');
    expect([rollout.score, rollout.segments.length, rollout.usage.tokens]).toEqual([1, 5, 2100]);
  });

  it('stops after six trials, none of which inherits an inventory', async () => {
    const { rollout } = await play('reflexion', ['get 12 brick', ...failing(1), BRICKS, ...failing(5)]);
    expect([rollout.score, rollout.segments.length, rollout.segments[1].steps[0].valid]).toEqual([0, 6, false]);
  });
});

describe('ADaPT', () => {
  const [DONE, FAILED] = ['think: goal completed', 'think: goal failed'];

  it.each([
    ['Order: 1 AND 2 OR 3', { join: 'OR', parts: [{ join: 'AND', parts: ['a', 'b'] }, 'c'] }],
    ['Order: Step 1 and (Step 2 or Step 3)', { join: 'AND', parts: ['a', { join: 'OR', parts: ['b', 'c'] }] }],
    ['', { join: 'AND', parts: ['a', 'b', 'c'] }],
    ['Order: 1 AND 4', undefined],
    ['Order: (1 AND 2', undefined],
  ])('reads %j', (order, plan) => {
    expect(parsePlan(`Step 1: a\nStep 2: b\nStep 3: c\n${order}`)).toEqual(plan);
  });

  it('plans only after a failure', async () => {
    const { rollout, prompts } = await play('adapt', WIN);
    expect([rollout.score, prompts.some((prompt) => prompt.includes('Split the goal'))]).toEqual([1, false]);
  });

  it('tries alternatives until one works, down to its depth', async () => {
    const plan = 'Step 1: buy\nStep 2: dig\nStep 3: steal\nStep 4: finish\nOrder: (1 OR 2 OR 3) AND 4';
    const { rollout } = await play('adapt', [FAILED, plan, FAILED, WIN[0], DONE, ...WIN.slice(1)], {
      prompting: { depth: 2 },
    });
    expect(rollout.segments.map(({ subgoal }) => subgoal)).toEqual(['the whole task', 'buy', 'dig', 'finish']);
    expect(rollout.score).toBe(1);
  });

  it('splits four deep on TextCraft, and drops the rest of an AND that failed', async () => {
    const { rollout } = await play('adapt', [
      FAILED,
      ...[1, 2, 3].flatMap((depth) => [`Step 1: at ${depth}\nStep 2: never`, FAILED]),
    ]);
    expect(rollout.segments.map(({ subgoal }) => subgoal)).toEqual(['the whole task', 'at 1', 'at 2', 'at 3']);
  });
});

describe('an endpoint', () => {
  it('is tried again after a passing failure, with the same request, and only so often', async () => {
    const { rollout, requests } = await play('react', [[429, ''], [503, ''], ...WIN]);
    expect([rollout.score, requests[2]]).toEqual([1, requests[0]]);
    await expect(play('react', Array(3).fill([500, '']))).rejects.toThrow(/failed 3 times: it answered 500/);
  });

  it('gets the key, which no message repeats', async () => {
    vi.stubEnv('MULTI2_API_KEY', 'sk-secret');
    expect((await play('react', WIN)).requests[0].authorization).toBe('Bearer sk-secret');
    await expect(play('react', [[400, 'Bad key sk-secret']])).rejects.toThrow(/Bad key \[key\]$/);
    await expect(play('react', [[401, 'sk-secret']])).rejects.toThrow(/refuses the key\. Check MULTI2_API_KEY\.$/);
  });

  it('that is no such API says so', async () => {
    await expect(play('react', [[200, '<html>']])).rejects.toThrow(/does not answer as OpenAI's API does/);
  });
});

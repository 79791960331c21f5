import { describe, expect, it, vi } from 'vitest';
import { EnvironmentFault } from '../../src/contract/errors.ts';
import { Stopped } from '../../src/contract/journal.ts';
import { Critic } from '../../src/methods/critic.ts';
import { evaluateFinished, runMethod } from '../../src/methods/index.ts';
import { scratchFolder } from '../engine/helpers.ts';
import { HALF_WRONG, locks, toyJob, trainToy } from './toy.ts';

const scratch = scratchFolder();
const UNTESTED = { evaluation: { stages: [] } };

const train = (changes: Parameters<typeof toyJob>[1]) => trainToy(scratch, changes);

describe('on demonstrations that are half wrong and unmarked', () => {
  it('offline RL beats SFT, by weighing invalid actions far less', async () => {
    const journal = await train({});
    expect(journal.performance('warmup')).toBeGreaterThan(0.3);
    expect(journal.performance('warmup')).toBeLessThan(0.6);
    expect(journal.performance('offline')).toBeGreaterThan(0.85);
    // A batch with one kind of action has no ratio.
    const ratios = journal.series('offline', 'invalidWeightRatio');
    expect(ratios.length).toBeGreaterThan(10);
    expect(ratios.sort((a, b) => a - b)[ratios.length >> 1]).toBeLessThan(0.1);
  });

  it('the policy-anchored term alone finds the right action, and nothing does without it', async () => {
    const [anchored, plain] = [
      await train({ offline: { beta: 0, updates: 60 } }),
      await train({ offline: { beta: 0, lambda: 0, updates: 60 } }),
    ];
    expect(plain.performance('offline')).toBeLessThan(0.6);
    expect(anchored.performance('offline')).toBeGreaterThan(plain.performance('offline') + 0.2);
  });

  it('online RL raises the return, unless α flattens its weights or η holds it back', async () => {
    const online = { rounds: 3, updatesPerRound: 8, episodesPerRound: 16 };
    const run = (change: object) =>
      train({ offline: { updates: 1, learningRate: 1e-9 }, online: { ...online, ...change } });
    const [free, flat, held] = [await run({}), await run({ alpha: 1000 }), await run({ eta: 50 })];
    expect(free.performance('offline')).toBeLessThan(0.6);
    expect(free.performance('online')).toBeGreaterThan(0.85);
    expect(flat.performance('online')).toBeLessThan(0.7);
    expect(held.performance('online')).toBeLessThan(0.7);

    // The reference is the offline executor: the KL starts at zero, and then grows unless η is large.
    const [freeKl, heldKl] = [free, held].map((journal) => journal.series('online', 'kl'));
    expect(freeKl[0]).toBeCloseTo(0, 5);
    expect(freeKl.at(-1)).toBeGreaterThan(5 * Math.abs(heldKl.at(-1) ?? Infinity));
  });
});

it("the online stage goes on with the offline stage's critic", async () => {
  const update = vi.spyOn(Critic.prototype, 'update');
  await train(UNTESTED);
  const states = new Set(update.mock.calls.map(([state]) => state));
  update.mockRestore();
  expect([...states].map(({ q }) => q.adam.steps)).toEqual([150 + 20 + 2]);
});

it("no gradient of the critic's reaches the actor", async () => {
  const offline = { beta: 0, lambda: 0 };
  const [slow, fast] = [
    await train({ ...UNTESTED, offline }),
    await train({ ...UNTESTED, offline, critic: { learningRate: 0.1 } }),
  ];
  expect(slow.series('offline', 'qLoss')).not.toEqual(fast.series('offline', 'qLoss'));
  expect(slow.weights('executor-offline')).toBe(fast.weights('executor-offline'));
});

it.each([
  ['multi2', 'executor-online'],
  ['only-rl', 'planner-online'],
  ['grpo', 'single-online'],
] as const)('a run of %s that is stopped again and again ends as one that never was', async (method, adapter) => {
  const changes = { method, evaluation: { tasks: 40 }, online: { rounds: 2 } };
  const whole = await train(changes);
  const job = toyJob(scratch, changes);
  // More pauses than a batch of answers takes, since a stop loses that.
  job.journal.stopEvery = 41;
  let stops = 0;
  while (
    stops < 100 &&
    (await runMethod(job, HALF_WRONG).then(
      () => false,
      (error: unknown) => error instanceof Stopped,
    ))
  )
    stops++;

  expect(stops).toBeGreaterThan(4);
  expect(job.journal.weights(adapter)).toBe(whole.weights(adapter));
  expect(job.journal.evaluations.map(({ scores }) => scores)).toEqual(whole.evaluations.map(({ scores }) => scores));
  expect(job.journal.series('online', 'loss')).toEqual(whole.series('online', 'loss'));
  expect(job.journal.rollouts).toHaveLength(whole.rollouts.length);
});

it('a broken environment costs a retry, and then a fault: never a score of 0', async () => {
  const job = toyJob(scratch);
  const opened: string[] = [];
  job.benchmark = {
    ...locks,
    open: (task) => {
      opened.push(task.id);
      const breaks =
        task.id === 'always' || (task.id === 'once' && opened.indexOf('once') === opened.lastIndexOf('once'));
      return breaks ? Promise.reject(new EnvironmentFault('gone')) : locks.open(task);
    },
  };
  const tasks = ['never', 'once', 'always'].map((id) => ({ id }));
  await evaluateFinished(job, [], { stage: 'untrained', checkpoint: 'last', split: 'id', tasks });
  const [{ scores, faults }] = job.journal.evaluations;
  expect(scores.map(({ taskId }) => taskId)).toEqual(['never', 'once']);
  expect(faults).toEqual([{ taskId: 'always', message: 'gone' }]);
  // The second time only shows that the environment lives.
  expect(opened.filter((id) => id === 'never')).toHaveLength(2);
});

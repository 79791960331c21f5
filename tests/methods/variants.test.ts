import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { groupAdvantages, grpoLoss } from '../../src/methods/objectives.ts';
import { plannerSegment } from '../../src/methods/rewards.ts';
import { scratchFolder } from '../engine/helpers.ts';
import { HALF_WRONG, locks, trainToy } from './toy.ts';

const scratch = scratchFolder();
const BRIEF = {
  planner: { updates: 2 },
  warmup: { updates: 2 },
  critic: { fitUpdates: 2 },
  offline: { updates: 2, plannerRollouts: 2 },
  evaluation: { tasks: 2 },
};

it.each([
  ['multi2', 'executor-offline executor-online executor-warmup planner', 'qLoss', 'qLoss'],
  [
    'only-rl',
    'executor-offline executor-online executor-warmup planner planner-offline planner-online',
    'plannerQLoss qLoss',
    'plannerQLoss qLoss',
  ],
  ['only-sft', 'executor-offline executor-online executor-warmup planner', '', ''],
  [
    'rl-sft',
    'executor-offline executor-online executor-warmup planner planner-offline planner-online',
    'plannerQLoss',
    'plannerQLoss',
  ],
  [
    'online-planner',
    'executor-offline executor-online executor-warmup planner planner-online',
    'qLoss',
    'plannerQLoss qLoss',
  ],
  ['single', 'single-offline single-online single-warmup', 'qLoss', 'qLoss'],
  ['shared-adapter', 'shared-offline shared-online shared-warmup', 'qLoss', 'qLoss'],
  ['glider', 'shared-offline shared-online shared-warmup', 'plannerQLoss qLoss', 'plannerQLoss'],
] as const)(
  '%s trains its own adapters and critics, in as many updates as the others',
  async (method, adapters, offline, online) => {
    const journal = await trainToy(scratch, { ...BRIEF, method });
    const critics = (stage: string) =>
      ['plannerQLoss', 'qLoss'].filter((name) => journal.series(stage, name).length > 0).join(' ');
    expect(
      readdirSync(journal.adapterFolder(''))
        .filter((name) => !name.endsWith('-best'))
        .join(' '),
    ).toBe(adapters);
    expect([critics('offline'), critics('online')]).toEqual([offline, online]);
    expect(journal.metrics.filter(({ values }) => 'loss' in values)).toHaveLength(2 + 2 + 2 + 2);
  },
);

it('Only SFT stays as wrong as its demonstrations', async () => {
  expect((await trainToy(scratch, { method: 'only-sft' })).performance('online')).toBeLessThan(0.65);
});

it('Single writes no flag, and learns by offline RL', async () => {
  const journal = await trainToy(scratch, { method: 'single', warmup: { learningRate: 0.004 } });
  expect(journal.rollouts.at(-1)?.segments).toMatchObject([{ subgoal: 'lock', steps: [{ command: 'a' }] }]);
  expect(journal.rollouts.at(-1)?.segments[0].steps[0].finished).toBeUndefined();
  expect(journal.performance('offline')).toBeGreaterThan(journal.performance('warmup') + 0.25);
});

describe('an RL planner', () => {
  it("has one transition a sub-goal, with the environment's reward over it", () => {
    const segment = (score: number) => ({
      subgoal: 'g',
      observation: '',
      steps: [{ ...HALF_WRONG[0].segments[0].steps[0], score }],
    });
    const { rewards } = plannerSegment({ taskId: '', task: '', score: 1, segments: [0.25, 0.25, 1].map(segment) });
    expect(rewards).toEqual([0.25, 0, 0.75]);
  });

  it('learns to avoid the plan that fails, which the executor follows faithfully', async () => {
    const plans = HALF_WRONG.map((episode) => ({
      ...episode,
      segments: [{ ...episode.segments[0], subgoal: episode.taskId.toUpperCase() }],
    }));
    const settings = {
      planner: { updates: 40, batchSize: 2 },
      warmup: { updates: 250 },
      offline: { planner: 'rl', executor: 'none' },
      evaluation: { stages: ['warmup', 'offline'] },
    } as const;
    const journal = await trainToy(scratch, settings, plans);
    expect(journal.performance('warmup')).toBeLessThan(0.65);
    expect(journal.performance('offline')).toBeGreaterThan(0.8);
  });
});

describe('GRPO', () => {
  it('judges a rollout against its own group, and not at all among equals', () => {
    const rollouts = [1, 0, 0.7, 0.7].map((score, index) => ({ taskId: index < 2 ? 'a' : 'b', score }));
    expect(groupAdvantages(rollouts)).toEqual([1, -1, 0, 0]);
  });

  it.each([
    [1, [1.1, 0, 0.5]],
    [-1, [-1.1, -1.5, 0]],
  ])('at advantage %d gives a token no gradient once its ratio is past the clip', (advantage, weights) => {
    const action = { prompt: [1], output: [1, 1, 1], advantage, before: [0, 0, 0] };
    const reading = { features: [], logprobs: [1.1, 1.5, 0.5].map(Math.log) };
    const { terms, clippedShare } = grpoLoss([action], [reading], [reading], { clip: 0.2, kl: 0.03 });
    expect(terms).toMatchObject([
      { weight: weights.map((weight) => expect.closeTo(weight / 3)), anchor: { weight: 0.01 } },
    ]);
    expect(clippedShare).toBe(1 / 3);
  });

  it('plays groups of 8 different rollouts, and raises the return with no critic', async () => {
    // At the usual rate this warm-up is unstable, and rounding decides how often it picks the right key.
    const warmup = { learningRate: 0.005 };
    const journal = await trainToy(scratch, { method: 'grpo', warmup, online: { rounds: 10, updatesPerRound: 3 } });
    const first = journal.rollouts.filter(({ split, step }) => split === 'train' && step === 0);
    const group = first.filter(({ taskId }) => taskId === first[0].taskId);
    expect([first.length, group.length, new Set(group.map(({ score }) => score)).size]).toEqual([16, 8, 2]);
    expect(journal.series('online', 'qLoss')).toEqual([]);
    expect(journal.performance('online')).toBeGreaterThan(journal.performance('warmup') + 0.25);
  });
});

it('the oracle swap and the blame both find an executor that errs under a sound planner', async () => {
  const benchmark = {
    ...locks,
    async open(task) {
      const environment = await locks.open(task);
      let opened = false;
      const step = (key: string) => ((opened ||= key === 'a'), environment.step(key));
      return { ...environment, step, judge: (subgoal: string) => () => subgoal === 'o' && opened };
    },
    demonstrate: async () => HALF_WRONG[0],
    *follow(subgoal: string) {
      if (subgoal === 'o') yield { command: 'a', finished: true };
    },
  };
  const journal = await trainToy(
    scratch,
    { method: 'only-sft', evaluation: { oracleSwap: true } },
    HALF_WRONG,
    benchmark,
  );
  expect(journal.performance('expertExecutor')).toBeGreaterThan(0.9);
  expect(journal.performance('expertPlanner')).toBeLessThan(0.65);

  const { scores, progress } = journal.evaluations.find(({ stage }) => stage === 'online');
  const failed = scores.filter(({ score }) => score === 0);
  const planned = new Map(
    journal.rollouts
      .filter(({ stage }) => stage === 'online')
      .map(({ taskId, segments }) => [taskId, segments[0].subgoal]),
  );
  expect(failed.length).toBeGreaterThan(50);
  expect(failed.map(({ blame }) => blame)).toEqual(
    failed.map(({ taskId }) => (planned.get(taskId) === 'o' ? 'executor' : 'planner')),
  );
  expect([progress, scores[0].expertSteps]).toEqual([[journal.performance('online')], 1]);
});

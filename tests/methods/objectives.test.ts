import { describe, expect, it, vi } from 'vitest';
import type { Segment, Step } from '../../src/contract/episode.ts';
import { experimentSchema } from '../../src/contract/experiment.ts';
import { Random } from '../../src/contract/random.ts';
import { balancedByLength, epochs, holdOut } from '../../src/methods/batches.ts';
import { Checkpoints } from '../../src/methods/checkpoints.ts';
import { Corpus } from '../../src/methods/corpus.ts';
import { Critic } from '../../src/methods/critic.ts';
import { areaUnderCurve } from '../../src/methods/numbers.ts';
import { advantageWeight, imitationLoss, offlineLoss, onlineLoss } from '../../src/methods/objectives.ts';
import { rewardSegments } from '../../src/methods/rewards.ts';
import { imitateDemonstrations } from '../../src/methods/sft.ts';
import { readTransitions, readWithEarlyEnds } from '../../src/methods/transitions.ts';
import { Workbench } from '../../src/methods/workbench.ts';
import { relativeError, scratchFolder } from '../engine/helpers.ts';
import { toyJob } from './toy.ts';

const scratch = scratchFolder();
const defaults = experimentSchema.parse({});
const turn = (length: number) => ({ prompt: [1], output: Array<number>(length).fill(1) });
const step = (change: Partial<Step> = {}): Step => ({
  command: 'a',
  finished: false,
  observation: 'o',
  score: 0,
  valid: true,
  ...change,
});
const segment = (steps: Step[], met?: boolean): Segment => ({ subgoal: 'g', observation: '', steps, met });
const episode = (...segments: Segment[]) => ({ taskId: 't', task: 't', score: 0, segments });
const last = step({ finished: true });

function workbench(changes?: Parameters<typeof toyJob>[1]) {
  const job = toyJob(scratch, changes);
  return new Workbench(job, new Checkpoints(job.journal, false));
}

describe("the actor's losses", () => {
  it('are divided by the number of action tokens, however unequal the actions', () => {
    expect(imitationLoss([turn(1), turn(9)]).map(({ weight }) => weight)).toEqual([0.1, 0.1]);
  });

  it('cap a weight before it can overflow', () => {
    expect(advantageWeight(1e6, 10)).toBeCloseTo(20);
    expect(advantageWeight(-0.1, 10)).toBeCloseTo(1 / Math.E);
  });

  it('clip the policy-anchored term, and stop pushing down an improbable action', () => {
    const cases = [
      [0.1, -1],
      [5, -20],
      [-5, -1],
      [-5, -20],
    ].map(([gain, logprob]) => ({ ...turn(3), gain, logprob }));
    const terms = offlineLoss([{ ...turn(2), advantage: 0 }], cases, { beta: 10, lambda: 7 });
    expect(terms.map(({ weight }) => weight.toFixed(3))).toEqual(['0.500', '0.350', '0.500', '-0.500']);
  });

  it('use α and η online', () => {
    const [term] = onlineLoss([{ ...turn(4), advantage: 1 }], [[]], { alpha: 7, eta: 0.02 });
    expect([term.weight, term.anchor?.weight]).toEqual([Math.exp(1 / 7) / 4, 0.005]);
  });

  it('give a marked mistake no imitation loss, and keep it in the context', async () => {
    const bench = workbench({ planner: { updates: 1 }, warmup: { updates: 1, batchSize: 1 } });
    const gradient = vi.spyOn(bench.trainer, 'gradient');
    await imitateDemonstrations(
      bench,
      new Corpus(bench, [episode(segment([step({ command: 'oops', mistake: true }), last]))]),
    );
    const terms = gradient.mock.calls[1][1];
    expect(terms.map(({ output }) => bench.tokenizer.decode(output))).toEqual(['a; True<|end|>']);
    expect(bench.tokenizer.decode(terms[0].prompt)).toContain('oops; False');
  });
});

describe('rewards', () => {
  const rewards = (...segments: Segment[]) =>
    rewardSegments(episode(...segments), { invalidPenalty: 0.5, loopPenalty: 0.25 }).map((row) => row.rewards);

  it.each([
    ['a met sub-goal earns 1 at its last step', [segment([step(), last], true)], [[0, 1]]],
    ['the flag alone earns nothing', [segment([last], false)], [[0]]],
    ['running into the step limit earns nothing', [segment([step()], true)], [[0]]],
    [
      'invalid and looping steps pay',
      [segment([step({ valid: false }), step({ valid: false, looping: true })])],
      [[-0.5, -0.75]],
    ],
    ["the environment's reward is added", [segment([step({ score: 0.25 }), step({ score: 1 })], true)], [[0.25, 1.75]]],
    [
      'with no judge, a gain here or next counts',
      [segment([last]), segment([last]), segment([{ ...last, score: 0.5 }])],
      [[0], [1], [1.5]],
    ],
    [
      'an imported reward is kept',
      [segment([step({ valid: false, reward: 0 }), { ...last, reward: 3 }], true)],
      [[0, 3]],
    ],
  ])('%s', (_, segments, expected) => {
    expect(rewards(...segments)).toEqual(expected);
  });
});

describe('the critic', () => {
  it('reads V before the action and Q after it, for every step of a segment', async () => {
    const bench = workbench();
    const segments = rewardSegments(
      episode(segment([step(), last], true), segment([{ ...last, command: 'b' }], true)),
      defaults.reward,
    );
    const [first, second, other] = await readTransitions(bench, new Float32Array(bench.backbone.layout.size), segments);
    expect(other.observation).toEqual(first.observation);
    expect(other.action).not.toEqual(first.action);
    expect([first.next, second.next, other.next]).toEqual([second.observation, undefined, undefined]);
    expect([first.reward, second.reward, other.reward]).toEqual([0, 1, 1]);
  });

  it('is also shown each sound step before the last with True, which ends the segment and earns nothing', async () => {
    const bench = workbench();
    const adapter = new Float32Array(bench.backbone.layout.size);
    const slip = step({ valid: false, mistake: true });
    const segments = rewardSegments(episode(segment([step(), slip, step(), last], true)), defaults.reward);
    const all = await readWithEarlyEnds(bench, adapter, segments);
    expect(all.map(({ reward, next }) => [reward, next === undefined])).toEqual([
      ...[0, -1, 0].map((reward) => [reward, false]),
      ...[1, 0, 0].map((reward) => [reward, true]),
    ]);
    expect([all[4].observation, all[5].observation]).toEqual([all[0].observation, all[2].observation]);
    const [handedBack] = await readTransitions(
      bench,
      adapter,
      rewardSegments(episode(segment([last])), defaults.reward),
    );
    expect(relativeError(all[4].action, handedBack.action)).toBeLessThan(1e-5);
  });

  it.each([0.7, 0.9])(
    'learns the expectile %d from one-step segments, and discounts it a step earlier',
    async (expectile) => {
      const feature = (index: number) => new Float32Array(5).with(index, 1);
      const batch = [
        { observation: feature(0), action: feature(1), reward: 1, valid: true },
        { observation: feature(0), action: feature(2), reward: 0, valid: false },
        { observation: feature(3), action: feature(4), reward: 0, valid: true, next: feature(0) },
      ];
      const critic = new Critic(5, { ...defaults.critic, hiddenSize: 16, gamma: 0.5, expectile });
      const state = critic.initialState(batch, new Random(0));
      for (let update = 0; update < 400; update++)
        await critic.update(state, batch.slice(0, update < 50 ? 2 : 3), 0.01 * (1 - update / 400));
      const advantages = await critic.advantages(state, batch);
      for (const [index, expected] of [1 - expectile, -expectile, 0].entries())
        expect(advantages[index]).toBeCloseTo(expected, 2);
      expect((await critic.q(state, [feature(4)]))[0]).toBeCloseTo(expectile / 2, 2);
    },
  );

  it("has the paper's expectile by default, and an AUC that counts ties half", () => {
    expect(defaults.critic.expectile).toBe(0.7);
    expect(areaUnderCurve([3, 1], [1, 0])).toBe(0.875);
  });
});

describe('batches', () => {
  it('hold out no row that repeats a training row', () => {
    const rows = Array.from({ length: 600 }, (_, index) => segment([step({ command: `get ${index % 200}` })]));
    const [training, heldOut] = Object.values(holdOut(rows)).map(
      (part) => new Set(part.map(({ steps }) => steps[0].command)),
    );
    expect([training.size, heldOut.size]).toEqual([180, 20]);
    expect(holdOut(rows.slice(0, 9)).training).toHaveLength(9);
  });

  it('see each row once an epoch, in an order that does not depend on where reading starts', () => {
    const rows = [0, 1, 2, 3, 4];
    expect(epochs(rows, 'seed')(5, 5).toSorted()).toEqual(rows);
    expect(epochs(rows, 'seed')(7, 6)).toEqual(epochs(rows, 'seed')(0, 13).slice(7));
  });

  it.each([
    [0, 10],
    [0.5, 25],
    [1, 50],
  ])('at balance %d give a rare length %d places in 100', (balance, places) => {
    const rows = [segment([step(), last]), ...Array.from({ length: 9 }, () => segment([last]))];
    expect(balancedByLength(rows, balance, 0)(0, 100).filter(({ steps }) => steps.length === 2)).toHaveLength(places);
  });
});

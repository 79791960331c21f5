import { describe, expect, it } from 'vitest';
import type { Environment } from '../../src/contract/benchmark.ts';
import type { Episode } from '../../src/contract/episode.ts';
import { experimentSchema, type Role } from '../../src/contract/experiment.ts';
import { playEpisode } from '../../src/methods/agent.ts';
import { Contexts } from '../../src/methods/context.ts';
import { measure } from '../../src/methods/rollouts.ts';

const EOS = 0;
const tokenizer = { eos: EOS, start: [1], encode: (text: string) => [...Buffer.from(text)] };
const read = (tokens: readonly number[]) => Buffer.from(tokens).toString();

/** Plays scripted outputs, in order, in a world where `add` counts to 3 and nothing else works. */
async function play(script: string[], agent: object = {}) {
  const experiment = experimentSchema.parse({ agent });
  const settings = experiment.agent;
  const contexts = new Contexts(tokenizer, experiment, 10_000);
  const commands: string[] = [];
  let count = 0;
  const environment: Environment = {
    task: 'SECRET TASK',
    observation: 'start',
    state: () => String(count),
    judge: () => () => count > 0,
    step(command) {
      commands.push(command);
      const valid = command === 'add';
      if (valid) count++;
      return { observation: valid ? 'added' : 'no', score: Number(count === 3), done: count === 3, valid };
    },
  };
  const prompts: Record<Role, (readonly number[])[]> = { planner: [], executor: [] };
  const speak = (role: Role, prompt: readonly number[]) => {
    const text = script[prompts.planner.length + prompts.executor.length];
    prompts[role].push(prompt);
    return Promise.resolve({ text, tokens: [...tokenizer.encode(text), EOS], ended: true, computed: 1 });
  };
  const rollout = { taskId: 'task', ...(await playEpisode(environment, speak, contexts, settings)) };
  return { rollout, prompts, commands, contexts, steps: rollout.segments.flatMap(({ steps }) => steps) };
}

const WIN = ['SECRET PLAN\nfirst', 'add; False', ' Add  1; False', 'add; True', 'second', 'add; False'];

describe('the agent loop', () => {
  it('calls the planner once a sub-goal, runs every command as written, and ends with the environment', async () => {
    const { rollout, prompts, commands } = await play(WIN.with(2, 'Add  1; False'));
    expect([prompts.planner.length, prompts.executor.length, rollout.score]).toEqual([2, 4, 1]);
    expect(commands).toEqual(['add', 'Add  1', 'add', 'add']);
    const promptTokens = [...prompts.planner, ...prompts.executor].flat().length;
    expect(rollout.usage).toEqual({
      tokens: promptTokens + WIN.join('').length - 1 + WIN.length,
      computedTokens: 6,
      truncatedCalls: 0,
    });
  });

  it('gives the executor a fresh context, without the task or the plan', async () => {
    const { prompts } = await play(WIN);
    expect(prompts.executor.map(read).join()).not.toContain('SECRET');
    expect(read(prompts.executor[3])).toMatch(/\.\nsecond\nadded\n#1\n$/);
    expect(read(prompts.planner[1])).toMatch(
      /SECRET TASK\nstart\nSECRET PLAN\nfirst\0\nDid: add; Add {2}1; add\nadded\n$/,
    );
  });

  it('keeps only the latest state for the planner when asked to', async () => {
    const { prompts } = await play(WIN, { plannerHistory: 'latest' });
    expect(read(prompts.planner[1])).toMatch(/SECRET TASK\nDid: /);
  });

  it('leaves out the group action when asked to', async () => {
    const { prompts } = await play(WIN, { groupAction: false });
    expect(read(prompts.planner[1])).toMatch(/first\0\nadded\n$/);
  });

  it('abridges the task and the observations only when asked to, and never a sub-goal', () => {
    const [recipe, observation] = ['craft 4 stick using 2 planks', 'Crafted 4 minecraft:oak_planks'];
    const promptsOf = (agent: object) => {
      const contexts = new Contexts(tokenizer, experimentSchema.parse({ agent }), 10_000);
      const both = [
        contexts.planner(recipe, [], observation),
        contexts.executor({ subgoal: recipe, observation, steps: [] }, 0),
      ];
      return both.map(({ prompt }) => read(prompt).split('\n').slice(1, 3));
    };
    expect(promptsOf({})).toEqual([
      [recipe, observation],
      [recipe, observation],
    ]);
    expect(promptsOf({ abridge: true })).toEqual([
      ['- stick: 2 planks; 4', 'Crafted 4 oak planks'],
      [recipe, 'Crafted 4 oak planks'],
    ]);
  });

  it('spends a step on unparseable output, which the environment never sees', async () => {
    const { steps, commands } = await play(['goal', 'add', 'add; true', 'add; False\nadd; True'], { maxSteps: 3 });
    expect([steps.map(({ valid }) => valid), commands]).toEqual([[false, false, false], []]);
  });

  it("returns to the planner at the sub-goal's step limit, and never counts an empty sub-goal as met", async () => {
    const { rollout } = await play(['goal', 'add; False', '', 'add; True'], { maxSubgoalSteps: 1, maxSteps: 2 });
    expect(rollout.segments.map(({ met }) => met)).toEqual([true, false]);
  });

  it('gives up after as many wasted steps as its patience allows', async () => {
    const { commands } = await play(['go', 'x; False', 'add; False', 'y; False', 'z; False', 'add; False'], {
      patience: 3,
    });
    expect(commands).toEqual(['x', 'add', 'y', 'z']);
  });

  it('tells loops from repeats that make progress', async () => {
    const commands = ['x', 'x', 'x', 'add', 'add', 'x', 'x', 'add'].map((command) => `${command}; False`);
    const { rollout, steps } = await play(['goal', ...commands]);
    expect(steps.map(({ looping }) => Number(looping))).toEqual([0, 0, 1, 0, 0, 0, 0, 0]);
    expect(measure([rollout, { ...rollout, score: 0 }])).toEqual({
      performance: 50,
      invalidRate: 5 / 8,
      loopRate: 1 / 8,
    });
  });

  it('drops the oldest turns of a long context, never its instruction or goal, and counts that', async () => {
    const script = ['goal', ...['one', 'two', 'three', 'four'].map((command) => `${command}; False`)];
    const { rollout, prompts } = await play(script, {
      maxSteps: 4,
      contextTokens: 160,
      maxExecutorTokens: 20,
      maxPlannerTokens: 20,
    });
    expect(read(prompts.executor[3])).toMatch(/Carry out.*\ngoal\nno\n#1\nthree; False/s);
    expect(rollout.usage.truncatedCalls).toBe(1);
  });

  it('drops them in blocks, so that most calls extend the one before', async () => {
    const script = ['goal', ...Array.from({ length: 50 }, (_, step) => `try ${step}; False`)];
    const { rollout, prompts } = await play(script, { maxSubgoalSteps: 50, contextTokens: 560 });
    const texts = prompts.executor.map(read);
    expect(rollout.usage.truncatedCalls).toBeGreaterThan(25);
    expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(560 - 64);
    expect(texts.slice(1).filter((text, before) => !text.startsWith(texts[before])).length).toBeLessThan(8);
  });
});

describe('training contexts', () => {
  it('are those of the rollout, for sampled ids and for a demonstration with the same text', async () => {
    const { rollout, prompts, contexts } = await play(WIN.with(2, 'wait; False'));
    const demonstration = JSON.parse(
      JSON.stringify(rollout, (key, value: unknown) => (key === 'tokens' ? undefined : value)),
    ) as Episode;
    for (const episode of [rollout, demonstration]) {
      expect(contexts.plannerTurns(episode).map(({ prompt }) => prompt)).toEqual(prompts.planner);
      expect(
        episode.segments.flatMap((segment) => contexts.executorTurns(segment)).map(({ prompt }) => prompt),
      ).toEqual(prompts.executor);
    }
  });

  it('use the ids that were sampled, not their text tokenised again', async () => {
    const { rollout, contexts } = await play(WIN);
    expect(read(contexts.executorTurns(rollout.segments[0])[1].output)).toBe(' Add  1; False\0');
  });
});

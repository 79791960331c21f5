import { describe, expect, it } from 'vitest';
import { FORMS, planLines } from '../../src/benchmarks/textcraft/form.ts';
import { RecipeBook } from '../../src/benchmarks/textcraft/recipes.ts';
import { goalOf, segmentTextcraft } from '../../src/benchmarks/textcraft/subgoals.ts';
import {
  BRICK_SLAB,
  BRICKS,
  brickSlab,
  CLEAN,
  demonstrations,
  outline,
  play,
  SLAB,
  stepsOf,
  textcraft,
} from './support.ts';

const goalOfId = ({ id }) => id.split(':')[0].replaceAll('_', ' ');

describe.each(['adapt', 'agenttraj'])('splits with %s cycles', async (cycles) => {
  const benchmark = textcraft({ cycles });
  const book = new RecipeBook(cycles);
  const [train, validation, id, ood] = await Promise.all(['train', 'validation', 'id', 'ood'].map(benchmark.tasks));
  const goalsOf = (tasks) => new Set(tasks.map(goalOfId));
  const shareAt = (tasks, depth) =>
    tasks.filter((task) => book.depthOf(goalOfId(task)) === depth).length / tasks.length;

  it('holds out goals that no training task can craft, even on the way', () => {
    const crafted = new Set(book.beneath([...goalsOf(train)]).map(({ item }) => item));
    expect([...goalsOf([...validation, ...ood])].filter((goal) => crafted.has(goal))).toEqual([]);
    expect(goalsOf(ood).size).toBeGreaterThanOrEqual(110);
    expect(goalsOf(validation.slice(0, 32)).size).toBe(32);
    expect(goalsOf([...validation, ...ood]).size).toBe(32 + ood.length);
  });

  it('tests seen goals in unseen variations', () => {
    const all = [...train, ...validation, ...id, ...ood];
    expect(new Set(all.map((task) => task.id)).size).toBe(all.length);
    expect(goalsOf([...train, ...id])).toEqual(goalsOf(train));
  });

  it('mixes depths evenly from the start', () => {
    for (const tasks of [validation, id, ood]) {
      expect(shareAt(tasks, 1)).toBe(0);
      expect(shareAt(tasks.slice(0, 30), 3)).toBeCloseTo(0.28, 1);
    }
    expect(shareAt(train.slice(0, 50), 1)).toBeCloseTo(0.1, 1);
  });

  it('has a solution within 50 steps for every goal', async () => {
    for (const goal of book.goals) {
      const episode = await benchmark.demonstrate({ id: `${goal}:0` }, CLEAN);
      expect(episode.score, goal).toBe(1);
      expect(stepsOf(episode).length, goal).toBeLessThanOrEqual(50);
    }
  });
});

describe('the published goals', async () => {
  const benchmark = textcraft({ goals: 'published' });
  const [train, validation, id, ood] = await Promise.all(
    ['train', 'validation', 'id', 'ood'].map(async (split) => new Set((await benchmark.tasks(split)).map(goalOfId))),
  );
  const among = (goals, others) => [...goals].filter((goal) => others.has(goal)).length;

  it('divide the 200 test goals by whether training has them', () => {
    expect([id.size, among(id, train), ood.size, among(ood, train)]).toEqual([105, 105, 95, 0]);
  });

  it('never validate on an unseen test goal', () => {
    expect([validation.size, among(validation, ood), among(validation, train)]).toEqual([84, 0, 42]);
  });
});

const PLAN = [
  'A. 1 brick slab using 3 bricks; x1 > B=3 bricks',
  'B. 3 bricks using 4 brick; 3/1 x3 > C=12 brick',
  'C. 12 brick: get',
].join('\n');

describe('demonstrations', () => {
  const benchmark = textcraft();

  it('plan from the goal down and work from the last line up', async () => {
    const { segments } = await benchmark.demonstrate(brickSlab, CLEAN);
    expect(segments.map(({ plan }) => plan)).toEqual([PLAN, undefined, undefined]);
    const [bricks, slab] = ['craft bricks using 4 brick', 'craft brick slab using 3 bricks'];
    expect(outline(segments)).toEqual([
      ['C. 12 brick: get', 'get 64 brick; true'],
      ['B. 3 bricks using 4 brick; 3/1 x3', `${bricks}; false`, `${bricks}; false`, `${bricks}; true`],
      ['A. 1 brick slab using 3 bricks; x1', `${slab}; true`],
    ]);
  });

  it('letter on past Z', () => {
    const lines = planLines(FORMS.once, Array(28).fill({ item: 'sand', count: 64 }));
    expect(lines.slice(25)).toEqual(['Z. 64 sand: get', 'AA. 64 sand: get', 'AB. 64 sand: get']);
  });

  it('fill a tag the same way however the recipes are listed', async () => {
    for (let variation = 0; variation < 10; variation++) {
      const { segments } = await benchmark.demonstrate({ id: `chest:${variation}` }, CLEAN);
      expect(segments.at(-1).subgoal).toBe('A. 1 chest using 8 oak planks; x1');
    }
  });

  it('use only listed recipes', async () => {
    const source = BRICK_SLAB.replace(BRICKS, '');
    await expect(benchmark.demonstrate({ id: 'gap', source }, CLEAN)).rejects.toThrow(/do not lead to "brick slab"/);
  });

  it('shorten the task to a part that has the same solution', async () => {
    const episodes = await demonstrations(benchmark, 100, CLEAN);
    const whole = await demonstrations(textcraft({ demonstrationLines: 'all' }), 100, CLEAN);
    for (const [index, { taskId: id, task, segments }] of episodes.entries()) {
      expect(whole[index].task).toBe((await benchmark.open({ id })).task);
      expect(whole[index].task.split('\n')).toEqual(expect.arrayContaining(task.split('\n')));
      expect((await benchmark.demonstrate({ id, source: task }, CLEAN)).segments).toEqual(segments);
    }
    const size = (list) => list.map(({ task }) => task).join('').length;
    expect(size(episodes)).toBeLessThan(0.6 * size(whole));
  });

  it.each([
    ['recursive', 0.15],
    ['recursive', 1],
    ['paper', 0.3],
  ])('are true to the game and win (%s, mistakes at %d)', async (subgoals, mistakeRate) => {
    const ruled = textcraft({ subgoals, demonstrationLines: 'all' });
    for (const episode of await demonstrations(ruled, 280, { seed: 1, mistakeRate })) {
      const environment = await ruled.open({ id: episode.taskId });
      let latest = environment.observation;
      for (const { subgoal, hint, observation, steps, met } of episode.segments) {
        const isMet = environment.judge(subgoal);
        const commands = steps.map(({ command }) => command);
        expect(steps).toMatchObject(await play(environment, commands));
        expect([observation, met, hint ?? '']).toEqual([latest, isMet(), environment.hint?.(subgoal) ?? '']);
        expect(steps.findIndex(({ finished }) => finished)).toBe(steps.length - 1);
        expect(steps.every(({ valid, mistake }) => valid || mistake)).toBe(true);
        expect(met || steps.at(-1).mistake).toBe(true);
        latest = steps.at(-1).observation;
      }
      expect(stepsOf(episode).findIndex(({ score }) => score === 1)).toBe(stepsOf(episode).length - 1);
      expect(episode.score).toBe(1);
    }
  });

  it('make seeded mistakes of every kind, and seldom repeat a sub-goal', async () => {
    const episodes = await demonstrations(benchmark, 400, { seed: 2, mistakeRate: 0.15 });
    const mistakes = episodes.flatMap(stepsOf).filter(({ mistake }) => mistake);
    expect(new Set(mistakes.map(({ valid, finished }) => `${valid} ${finished}`)).size).toBe(4);
    for (const reply of ['execute', 'find enough', 'find a valid']) {
      expect(mistakes.some(({ observation }) => observation.startsWith(`Could not ${reply}`))).toBe(true);
    }
    const repeating = episodes.filter(({ segments }) => segments.some(({ met }) => !met));
    expect(repeating.length).toBeLessThan(400 / 6);
    expect(await demonstrations(benchmark, 20, { seed: 2, mistakeRate: 0.15 })).toEqual(episodes.slice(0, 20));
    expect(await demonstrations(benchmark, 20, { seed: 3, mistakeRate: 0.15 })).not.toEqual(episodes.slice(0, 20));
  });
});

describe('cutting a recording', async () => {
  const commands = ['inventory', 'get 3 bricks', 'get 4 brick', 'get 8 brick', BRICKS, SLAB, BRICKS, BRICKS, SLAB];
  const steps = await play(await textcraft().open(brickSlab), commands);
  const recording = { task: BRICK_SLAB, observation: '', steps };

  it('cuts at each item, builds the plan and marks refusals', () => {
    const segments = segmentTextcraft(recording, 'recursive');
    expect(segments[0].plan).toBe(PLAN);
    expect(segments.map(({ subgoal, observation }) => [subgoal, observation])).toEqual([
      ['C. 12 brick: get', ''],
      ['B. 3 bricks using 4 brick; 3/1 x3', 'Got 8 brick'],
      ['A. 1 brick slab using 3 bricks; x1', 'Crafted 1 minecraft:bricks'],
    ]);
    const mistakes = stepsOf({ segments }).filter(({ mistake }) => mistake);
    expect(mistakes.map(({ command }) => command)).toEqual(['get 3 bricks', SLAB]);
    expect(segments.some(({ mistake }) => mistake)).toBe(false);
  });

  it("marks a lost episode's plan as a mistake", () => {
    const segments = segmentTextcraft({ ...recording, steps: steps.slice(0, 6) }, 'recursive');
    expect(segments.map(({ mistake }) => mistake)).toEqual([true, true]);
  });

  it("cuts before the last command under the paper's rule", () => {
    const segments = segmentTextcraft(recording, 'paper');
    expect(segments.map(({ subgoal, hint, steps }) => [subgoal, hint, steps.length])).toEqual([
      ['acquire needed items (may need: 3 bricks (need craft)) for brick slab', `Crafting commands:\n${BRICKS}`, 7],
      ['craft target: brick slab', `Crafting commands:\n${SLAB}\n${BRICKS}`, 1],
    ]);
    expect(goalOf(recording.task)).toBe('brick slab');
  });
});

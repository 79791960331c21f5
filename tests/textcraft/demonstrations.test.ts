import { describe, expect, it } from 'vitest';
import { abridge } from '../../src/benchmarks/textcraft/abridge.ts';
import { parseSubgoal, plannerOutput } from '../../src/benchmarks/textcraft/form.ts';
import { RecipeBook } from '../../src/benchmarks/textcraft/recipes.ts';
import { goalOf, segmentTextcraft } from '../../src/benchmarks/textcraft/subgoals.ts';
import { BRICK_SLAB, BRICKS, brickSlab, play, SLAB, stepsOf, textcraft } from './support.ts';

const CLEAN = { seed: 0, mistakeRate: 0 };
const goalOfId = ({ id }) => id.split(':')[0].replaceAll('_', ' ');
const outline = (segments) =>
  segments.map(({ subgoal, steps }) => [subgoal, ...steps.map((step) => `${step.command}; ${step.finished}`)]);

async function demonstrations(benchmark, count, options) {
  const tasks = (await benchmark.tasks('train')).slice(0, count);
  return Promise.all(tasks.map((task) => benchmark.demonstrate(task, options)));
}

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

const PLAN = [
  'A. 1 brick slab: 3 bricks; 6 for 1 x1 > B=3 bricks',
  'B. 3 bricks: 4 brick; 1 for 3 x3 > 4*3 C=12 brick',
].join('\n');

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
    expect([among(validation, ood), among(validation, train)]).toEqual([0, validation.size / 2]);
  });
});

describe('abridging', () => {
  it('words a recipe as a plan does, and keeps every line in its place', () => {
    expect(abridge(BRICK_SLAB).split('\n')).toEqual([
      'Crafting commands:',
      '- flower pot: 3 brick; 1',
      '- brick slab: 3 bricks; 6',
      '- bricks: 4 brick; 1',
      '',
      'Goal: craft brick slab.',
    ]);
  });

  it('names items in replies', async () => {
    const steps = await play(await textcraft().open(brickSlab), [SLAB, 'get 9 brick', 'craft bricks using 1 brick']);
    expect(steps.map(({ observation }) => abridge(observation))).toEqual([
      'Could not find enough items to craft brick slab',
      'Got 9 brick',
      'Could not find a valid recipe for bricks',
    ]);
  });
});

it.each(['B. 3 bricks: 4 brick; 1 for 3 x3 > 4*3 C=12 brick', 'B. 3 bricks using 4 brick; 3/1 x3'])(
  'reads the sub-goal %s',
  (subgoal) => expect(parseSubgoal(subgoal)).toEqual({ command: 'craft bricks using 4 brick', repeats: 3 }),
);

describe('demonstrations', () => {
  const benchmark = textcraft();

  it('plan from the goal down and work from the last line up', async () => {
    const { segments } = await benchmark.demonstrate(brickSlab, CLEAN);
    expect(segments.map(({ plan }) => plan)).toEqual([PLAN, undefined, undefined]);
    const bricks = (left) => `craft ${left} bricks using 4 brick; ${left === 1}`;
    expect(outline(segments)).toEqual([
      ['C. 12 brick: get', 'get 64 brick; true'],
      ['B. 3 bricks: 4 brick; 1 for 3 x3', bricks(3), bricks(2), bricks(1)],
      ['A. 1 brick slab: 3 bricks; 6 for 1 x1', 'craft 1 brick slab using 3 bricks; true'],
    ]);
    for (const { subgoal, steps } of segments) expect(steps).toMatchObject([...benchmark.follow(subgoal, '')]);
  });

  it('letter on past Z', () => {
    const plan = Array(28).fill({ item: 'sand', count: 64 });
    const lines = [25, 26, 27].map((index) => plannerOutput(plan, index).subgoal);
    expect(lines).toEqual(['Z. 64 sand: get', 'AA. 64 sand: get', 'AB. 64 sand: get']);
  });

  it('fill a tag the same way however the recipes are listed', async () => {
    for (let variation = 0; variation < 10; variation++) {
      const { segments } = await benchmark.demonstrate({ id: `chest:${variation}` }, CLEAN);
      expect(segments.at(-1).subgoal).toBe('A. 1 chest: 8 oak planks; 1 for 1 x1');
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

  it("vary the goal's recipe alone, and follow the recipe as it is listed", async () => {
    const whole = textcraft({ demonstrationLines: 'all' });
    const real = await demonstrations(whole, 60, CLEAN);
    const varied = await demonstrations(whole, 60, { ...CLEAN, variedShare: 1 });
    const changed = varied.flatMap(({ task, segments, score }, index) => {
      const lines = task.split('\n').filter((line) => !real[index].task.split('\n').includes(line));
      expect(score).toBe(1);
      const numbersIn = (text) => text.match(/\d+/g).join();
      const listed = abridge(task)
        .match(/^- .*/gm)
        .map((line) => `1,${numbersIn(line)},1,1`);
      expect(listed).toContain(numbersIn(segments.at(-1).subgoal));
      const goal = goalOf(task);
      for (const line of lines) expect(line).toContain(` ${goal} using `);
      return lines;
    });
    expect(changed.length).toBeGreaterThan(45);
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
        latest = steps.at(-1).observation;
      }
      const lastPlan = episode.segments.slice(
        Math.max(
          0,
          episode.segments.findLastIndex(({ plan }) => plan),
        ),
      );
      expect(stepsOf({ segments: lastPlan }).every(({ valid, mistake }) => valid || mistake)).toBe(true);
      expect(stepsOf(episode).findIndex(({ score }) => score === 1)).toBe(stepsOf(episode).length - 1);
      expect(episode.score).toBe(1);
    }
  });

  it('make seeded mistakes of every kind, and plan again after a sub-goal that ends in a refusal', async () => {
    const episodes = await demonstrations(benchmark, 400, { seed: 2, mistakeRate: 0.15 });
    const mistakes = episodes.flatMap(stepsOf).filter(({ mistake }) => mistake);
    expect(new Set(mistakes.map(({ valid, finished }) => `${valid} ${finished}`)).size).toBe(3);
    for (const reply of ['execute', 'find enough', 'find a valid']) {
      expect(mistakes.some(({ observation }) => observation.startsWith(`Could not ${reply}`))).toBe(true);
    }
    for (const { segments } of episodes) {
      const calledFor = segments.map((_, index) => index === 0 || !segments[index - 1].steps.at(-1).valid);
      expect(segments.map(({ plan }) => plan !== undefined)).toEqual(calledFor);
    }
    expect(episodes.filter(({ segments }) => segments[0].mistake).length).toBeGreaterThan(400 / 6);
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
      ['B. 3 bricks: 4 brick; 1 for 3 x3', 'Got 8 brick'],
      ['A. 1 brick slab: 3 bricks; 6 for 1 x1', 'Crafted 1 minecraft:bricks'],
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

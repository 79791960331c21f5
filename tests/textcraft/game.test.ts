import { describe, expect, it } from 'vitest';
import { checkTextcraft } from '../../src/benchmarks/textcraft/index.ts';
import { RecipeBook } from '../../src/benchmarks/textcraft/recipes.ts';
import { InputError } from '../../src/contract/errors.ts';
import { BRICK_SLAB, BRICKS, brickSlab, play, SLAB, textcraft } from './support.ts';

const benchmark = textcraft();
const LOGS = ['get 9 oak logs'];
const PLANKS = [...LOGS, 'craft 4 oak planks using 1 oak logs'];
const noRecipe = (fields, count) =>
  `Could not find a valid recipe for ItemTagWithCount(item_tag=ItemTag(${fields}), count=${count})`;

describe('the recipe table', () => {
  it.each([
    ['adapt', [147, 274, 112, 11]],
    ['agenttraj', [140, 280, 113, 11]],
  ])('has the goals of %s at each depth', (cycles, counts) => {
    const book = new RecipeBook(cycles);
    expect(book.recipes).toHaveLength(612);
    expect([1, 2, 3, 4].map((depth) => book.goals.filter((goal) => book.depthOf(goal) === depth).length)).toEqual(
      counts,
    );
  });

  it('is reported as built in', () => {
    expect(checkTextcraft()).toEqual([{ name: 'TextCraft', ok: true, detail: 'Built in: 612 recipes for 544 items' }]);
  });
});

describe('commands', () => {
  it.each([
    [[], 'get 2 oak logs', 'Got 2 oak logs', true],
    [[], 'get 2 oak_logs', 'Got 2 oak_logs', true],
    [[], 'get 1 stick', 'Could not find stick', false],
    [[], 'get 1 planks', 'Could not find planks', false],
    [[], 'get 1 constructor', 'Could not find constructor', false],
    [[], 'get bamboo', 'Could not execute get bamboo', false],
    [[], 'Get 1 bamboo', 'Could not execute Get 1 bamboo', false],
    [[], 'inventory please', 'Inventory: You are not carrying anything.', true],
    [PLANKS, 'inventory', 'Inventory: [oak logs] (8) [oak planks] (4) ', true],
    [['get 4 brick', BRICKS], 'inventory', 'Inventory: [bricks] (1) ', true],
    [LOGS, 'craft oak planks using oak logs', 'Wrong item format: oak logs', false],
    [LOGS, 'craft 99 oak planks using 1 oak logs', 'Crafted 4 minecraft:oak_planks', true],
    [LOGS, 'craft planks using 1 birch logs', 'Could not find enough items to craft None', false],
    [LOGS, 'craft planks using 1 oak logs', noRecipe("tag='minecraft:planks', item_id=None", 1), false],
    [LOGS, 'craft 8 oak planks using 2 oak logs', noRecipe("tag=None, item_id='minecraft:oak_planks'", 8), false],
    [PLANKS, 'craft 4 stick using 2 planks', 'Could not find enough items to craft minecraft:stick', false],
    [PLANKS, 'craft stick using 2 oak planks', 'Crafted 4 minecraft:stick', true],
    [PLANKS, 'craft stick using 2 oak planks, 1 oak logs', noRecipe("tag=None, item_id='minecraft:stick'", 1), false],
  ])('after %j, %s', async (before, command, observation, valid) => {
    const steps = await play(await benchmark.open(brickSlab), [...before, command]);
    expect(steps.at(-1)).toEqual({ command, observation, valid, score: 0 });
  });

  it('ends when the goal is crafted', async () => {
    const environment = await benchmark.open(brickSlab);
    await play(environment, ['get 12 brick', BRICKS, BRICKS, BRICKS]);
    expect(await environment.step(SLAB)).toMatchObject({ score: 1, done: true });
  });

  it('keys the state by what is held, in any order', async () => {
    const stateAfter = async (...commands) => {
      const environment = await benchmark.open(brickSlab);
      await play(environment, commands);
      return environment.state();
    };
    expect(await stateAfter('get 1 sand', 'get 1 brick')).toBe(await stateAfter('get 1 brick', 'get 1 sand', 'oops'));
    expect(await stateAfter('get 1 sand')).not.toBe(await stateAfter('get 2 sand'));
  });
});

describe('tasks', () => {
  it.each([
    `\uFEFF${BRICK_SLAB.replaceAll('\n', '\r\n')}\r\n`,
    `\n${BRICK_SLAB.replaceAll('\n', ' \n\n')}\n`,
    BRICK_SLAB.replaceAll('\n', '\r'),
  ])('reads a text as people save it (%#)', async (source) => {
    expect(await benchmark.open({ id: 'file', source })).toMatchObject({ task: BRICK_SLAB, observation: '' });
  });

  it.each([
    [{ id: 'file', source: '' }, /needs one line like "Goal/],
    [{ id: 'file', source: `${BRICK_SLAB}\n${BRICK_SLAB}` }, /this has 2/],
    [{ id: 'file', source: 'Goal: craft spaceship.' }, /"spaceship"/],
    [{ id: 'file', source: 'x'.repeat(200_000) }, /120000 characters/],
    [{ id: 'brick_slab' }, /brick_slab:0/],
    [{ id: 'planks:0' }, /"planks"/],
  ])('refuses a bad task (%#)', async (task, message) => {
    await expect(benchmark.open(task)).rejects.toThrow(InputError);
    await expect(benchmark.open(task)).rejects.toThrow(message);
  });

  it('lists every recipe beneath the goal and ten distractors, the same each time', async () => {
    const textOf = async (id) => (await textcraft().open({ id })).task;
    const text = await textOf('chest:3');
    const lines = text.split('\n');
    expect([lines[0], ...lines.slice(-2)]).toEqual(['Crafting commands:', '', 'Goal: craft chest.']);
    expect(lines).toContain('craft 1 chest using 8 planks');
    expect(lines.filter((line) => /^craft 4 [a-z ]+ planks using/.test(line))).toHaveLength(8);
    expect(new Set(lines).size).toBe(3 + 1 + 8 + 10);
    expect(await textOf('chest:3')).toBe(text);
    expect(await textOf('chest:4')).not.toBe(text);
  });
});

describe('the judge', () => {
  const ACQUIRE = 'acquire needed items (may need: 1 bricks (need craft), 2 planks) for brick slab';
  it.each([
    ['recursive', 'C. get 64 sand', ['get 60 sand', 'get 4 sand'], true],
    ['recursive', 'C. 12 sand: get', ['get 64 sand'], true],
    ['recursive', 'B. 2 bricks using 4 brick; 2/1 x2 > C=8 brick', [BRICKS, BRICKS], true],
    ['recursive', 'B. 2 bricks using 4 brick; 2/1 x2', [BRICKS], false],
    ['recursive', 'get 64 sand', ['get 63 sand'], false],
    ['recursive', 'get 64 brick', [], false],
    ['recursive', 'get 0 sand', ['get 0 sand'], false],
    ['recursive', `AB. ${BRICKS} x2`, [BRICKS, 'oops', BRICKS], true],
    ['recursive', `${BRICKS} x2`, [BRICKS], false],
    ['recursive', `${BRICKS} x0`, [], false],
    ['recursive', 'craft 1 bricks using 3 brick x1', [BRICKS], false],
    ['recursive', 'make bricks', [BRICKS], false],
    ['paper', ACQUIRE, PLANKS, true],
    ['paper', ACQUIRE, LOGS, false],
    ['paper', 'craft target: bricks', [BRICKS], true],
    ['paper', 'craft target: bricks', [], false],
    ['paper', `${BRICKS} x1`, [BRICKS], false],
  ])('%s: %s after %j', async (subgoals, subgoal, commands, met) => {
    const environment = await textcraft({ subgoals }).open(brickSlab);
    await play(environment, ['get 64 brick', BRICKS]);
    const isMet = environment.judge(subgoal);
    await play(environment, commands);
    expect(isMet()).toBe(met);
  });

  it("gives help from code only under the paper's rule, and says so", async () => {
    const paper = textcraft({ subgoals: 'paper' });
    expect((await paper.open(brickSlab)).hint('craft target: brick slab')).toBe(
      `Crafting commands:\n${SLAB}\n${BRICKS}`,
    );
    expect(paper.version).toContain('code appends recipes');
    expect((await benchmark.open(brickSlab)).hint).toBeUndefined();
    expect(benchmark.version).not.toContain('code');
  });
});

import { describe, expect, it } from 'vitest';
import { abridge } from '../../src/benchmarks/textcraft/abridge.ts';
import { BRICK_SLAB, brickSlab, CLEAN, demonstrations, outline, play, SLAB, stepsOf, textcraft } from './support.ts';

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

describe('reactive demonstrations', () => {
  const benchmark = textcraft({ planning: 'reactive', demonstrationLines: 'all' });

  it('end a plan with its first sub-goal, and count crafts down', async () => {
    const { segments } = await benchmark.demonstrate(brickSlab, CLEAN);
    expect(segments[0].plan.split('\n')).toEqual([
      'A. 1 brick slab: 3 bricks; 6 for 1 x1 > B=3 bricks',
      'B. 3 bricks: 4 brick; 1 for 3 x3 > 4*3 C=12 brick',
    ]);
    const bricks = (left) => `craft ${left} bricks using 4 brick; ${left === 1}`;
    expect(outline(segments)).toEqual([
      ['C. 12 brick: get', 'get 64 brick; true'],
      ['B. 3 bricks: 4 brick; 1 for 3 x3', bricks(3), bricks(2), bricks(1)],
      ['A. 1 brick slab: 3 bricks; 6 for 1 x1', 'craft 1 brick slab using 3 bricks; true'],
    ]);
    for (const { subgoal, steps, met } of segments) {
      expect([steps, met]).toMatchObject([[...benchmark.follow(subgoal, '')], true]);
    }
  });

  it.each([0.15, 1])('replay to a win, with a new plan after each refused sub-goal (mistakes at %d)', async (rate) => {
    const episodes = await demonstrations(benchmark, 200, { seed: 2, mistakeRate: rate });
    for (const { taskId, segments, score } of episodes) {
      const steps = stepsOf({ segments });
      const commands = steps.map(({ command }) => command);
      expect(steps).toMatchObject(await play(await benchmark.open({ id: taskId }), commands));
      expect(score).toBe(1);
      if (segments[0].mistake) expect(segments[0].plan).not.toMatch(/ x[3-9]\d/);
      const calledFor = segments.map((_, index) => index === 0 || !segments[index - 1].steps.at(-1).valid);
      expect(segments.map(({ plan }) => plan !== undefined)).toEqual(calledFor);
      if (segments.slice(1).some(({ plan }) => plan)) {
        expect(segments[0].mistake || steps.some(({ mistake, finished }) => mistake && finished)).toBe(true);
      }
    }
    expect(episodes.filter(({ segments }) => segments[0].mistake).length).toBeGreaterThan(30);
  });
});

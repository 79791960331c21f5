import { describe, expect, it } from 'vitest';
import { abridge } from '../../src/benchmarks/alfworld/abridge.ts';
import { demonstrate } from '../../src/benchmarks/alfworld/demonstration.ts';
import { plan } from '../../src/benchmarks/alfworld/expert.ts';
import { parseGame } from '../../src/benchmarks/alfworld/game.ts';
import { parseSubgoal, segmentAlfworld, writeSubgoal } from '../../src/benchmarks/alfworld/subgoals.ts';
import { parseChore } from '../../src/benchmarks/alfworld/text.ts';
import { World } from '../../src/benchmarks/alfworld/world.ts';
import { kitchen, SOLUTION } from './kitchen.ts';

const open = (options = {}) => new World(parseGame('kitchen', kitchen(options)));
const replies = (world: World, commands: string[]) => commands.map((command) => world.step(command).observation);

it('abridges a view to its place and all its things, and leaves other replies alone', () => {
  const world = open();
  const commands = [
    'go to fridge 1',
    'open fridge 1',
    'go to drawer 1',
    'open drawer 1',
    ...SOLUTION.slice(0, 2),
    'fly',
  ];
  expect([world.observation, ...replies(world, commands)].map(abridge)).toEqual([
    'In room: countertop 1, drawer 2-1, fridge 1, microwave 1',
    'The fridge 1 is closed.',
    'In fridge 1: apple 1',
    'The drawer 1 is closed.',
    'In drawer 1: nothing',
    'In countertop 1: apple 2',
    'You pick up the apple 2 from the countertop 1.',
    'Nothing happens.',
  ]);
});

it("searches in the room's order with drawers last, and goes on past a place where it reached in vain", () => {
  const planner = plan(parseChore('put a mug in fridge.'), open().observation, 'put');
  const searchAfter = (steps?: object[]) => writeSubgoal(planner.next(steps).value);
  expect(searchAfter()).toBe('find and take mug: try countertop 1, fridge 1, microwave 1, drawer 2-1');
  const vain = {
    command: 'take mug 1 from countertop 1',
    finished: true,
    observation: 'Nothing happens.',
    mistake: true,
  };
  expect(searchAfter([{ command: 'go to countertop 1' }, vain])).toBe(
    'find and take mug: try fridge 1, microwave 1, drawer 2-1',
  );
});

describe('the world', () => {
  it('numbers things downwards, and wins on the step that meets the goal', () => {
    const world = open();
    expect(world.observation).toMatch(/a countertop 1, a drawer 2, a drawer 1, a fridge 1, and a microwave 1\.$/);
    expect(SOLUTION.map((command) => world.step(command)).map(({ score, done }) => [score, done])).toEqual([
      ...Array(6).fill([0, false]),
      [1, true],
    ]);
  });

  it('takes a command only letter for letter, in the dialect of its game', () => {
    const world = open({ dialect: 'move' });
    const commands = ['Go to countertop 1', ' go to countertop 1 ', SOLUTION[1], 'put apple 2 in/on countertop 1'];
    expect(replies(world, [...commands, 'move apple 2 to countertop 1'])).toEqual([
      'Nothing happens.',
      'You arrive at countertop 1. On the countertop 1, you see a apple 2.',
      'You pick up the apple 2 from the countertop 1.',
      'Nothing happens.',
      'You move the apple 2 to the countertop 1.',
    ]);
  });

  it('offers no walk to a receptacle that shares the location, and nothing inside a closed one', () => {
    const world = open();
    world.step('go to countertop 1');
    expect(world.admissibleCommands()).toContain('open drawer 2');
    expect(world.admissibleCommands()).not.toContain('go to drawer 2');
    expect(replies(world, ['go to fridge 1', 'take apple 1 from fridge 1'])[1]).toBe('Nothing happens.');
  });

  it('examines an object only while it is held, as the original does', () => {
    const seen = replies(open(), [SOLUTION[0], 'examine apple 2', SOLUTION[1], 'examine apple 2']);
    expect([seen[1], seen[3]]).toEqual(['Nothing happens.', "There's nothing special about apple 2."]);
  });

  it('lets cooling undo heating, and judges a sub-goal by what still stands', () => {
    const world = open();
    const heated = world.judge('heat apple 2 with microwave 1');
    replies(world, SOLUTION.slice(0, 4));
    expect(heated()).toBe(true);
    replies(world, ['go to fridge 1', 'cool apple 2 with fridge 1', 'open fridge 1']);
    expect([heated(), world.step(SOLUTION[6]).score, world.judge('do it')()]).toEqual([false, 0, false]);
  });
});

describe('a game file', () => {
  const edited = (from: string | RegExp, to: string) => kitchen().replace(from, to);

  it('may have a byte-order mark and CRLF', () => {
    const saved = `\uFEFF${JSON.stringify(JSON.parse(kitchen()), null, 2).replaceAll('\n', '\r\n')}`;
    expect(parseGame('saved', saved)).toEqual(parseGame('clean', kitchen()));
  });

  it.each([
    ['no task', edited('Your task', 'A task'), /Your task is to/],
    ['an open parenthesis', edited('(define', '((define'), /parenthesis open/],
    ['deep nesting', edited('(define', '('.repeat(100)), /nests more than/],
    ['no agent', edited('atLocation agent1', 'near agent1'), /where the agent is/],
  ])('with %s is refused by name', (_, content, cause) => {
    expect(() => parseGame('mine', content)).toThrow(new RegExp(`^mine is not .*${cause.source}`));
  });
});

describe('sub-goals', () => {
  it('name a run of places once, and parse back', () => {
    const text = writeSubgoal({ verb: 'take', kind: 'pen', places: ['shelf 3', 'shelf 2', 'shelf 1', 'desk 1'] });
    expect(text).toBe('find and take pen: try shelf 3-1, desk 1');
    expect(parseSubgoal(text)).toEqual({
      verb: 'take',
      kind: 'pen',
      places: ['shelf 3', 'shelf 2', 'shelf 1', 'desk 1'],
    });
  });

  it('cut a recording after the take, the heating and the placing', () => {
    const world = open();
    const steps = ['go to sofa 1', ...SOLUTION].map((command) => ({ command, ...world.step(command) }));
    expect(segmentAlfworld({ task: world.task, observation: '', steps }).map(({ subgoal }) => subgoal)).toEqual([
      'find and take apple: try countertop 1',
      SOLUTION[3],
      SOLUTION[6],
    ]);
  });

  it.each(['put', 'move'])('of the expert win and replay in the %s dialect, whatever its mistakes', (dialect) => {
    let mistakes = 0;
    for (let seed = 0; seed < 40; seed++) {
      const { segments, score } = demonstrate('kitchen', open({ dialect }), { seed, mistakeRate: 0.4 });
      const steps = segments.flatMap((segment) => segment.steps);
      const commands = steps.map(({ command }) => command);
      expect(score).toBe(1);
      expect(replies(open({ dialect }), commands)).toEqual(steps.map(({ observation }) => observation));
      mistakes += steps.filter(({ mistake }) => mistake).length;
    }
    expect(mistakes).toBeGreaterThan(40);
  });
});

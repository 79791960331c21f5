import { describe, expect, it } from 'vitest';
import { abridge } from '../../src/benchmarks/scienceworld/abridge.ts';
import { execute } from '../../src/benchmarks/scienceworld/executor.ts';
import { plan } from '../../src/benchmarks/scienceworld/expert.ts';

const view = (room: string, ...things: string[]): string =>
  [`This room is called the ${room}. In it, you see: `, 'the agent', 'a substance called air', ...things].join('\n\t') +
  '\nYou also see:\n\tA door to the hallway (that is closed)';

/** The expert's sub-goals, where a sub-goal that `replies` leaves out is accepted. */
function subgoals(task: string, start: string, replies: Record<string, string> = {}): string[] {
  const script = plan(`Your task is to ${task}`, view(start));
  const given: string[] = [];
  for (let next = script.next(); !next.done; next = script.next(replies[given.at(-1) ?? ''] ?? 'Done.')) {
    if ('subgoal' in next.value) given.push(next.value.subgoal);
  }
  return given;
}

describe("the expert's planner", () => {
  it('walks one door at a time', () => {
    const task = 'turn on the electric motor. First, focus on the electric motor.';
    expect(subgoals(task, 'foundry').slice(0, 5)).toEqual([
      ...['outside', 'kitchen', 'hallway', 'workshop'].map((room) => `go to ${room}`),
      'focus on electric motor',
    ]);
  });

  it.each([
    ['on', 'red box'],
    ['off', 'green box'],
  ])('answers by the bulb, which is %s', (state, box) => {
    const task =
      'determine if nail is electrically conductive. The nail is located around the workshop. ' +
      'If it is electrically conductive, place it in the red box. If not, place it in the green box.';
    const replies = {
      'look around': view('workshop', 'a blue light bulb, which is off'),
      'look at blue light bulb': `a blue light bulb, which is ${state}.`,
    };
    expect(subgoals(task, 'workshop', replies).at(-2)).toBe(`move nail to ${box}`);
  });

  it.each([
    [9, 60, 'focus on inclined plane B'],
    [60, 9, 'focus on inclined plane C'],
    [100, 100, 'slide brick down inclined plane B'],
  ])('answers slides of %i and %i by the distance, and a tie not at all', (first, second, last) => {
    const replies = {
      'look around': view('workshop', 'a brick'),
      'slide brick down inclined plane C': `a brick approximately ${first}% down the plane`,
      'slide brick down inclined plane B': `a brick approximately ${second}% down the plane`,
    };
    const task = 'determine which of the two inclined planes (C, B) has the steepest angle.';
    expect(subgoals(task, 'workshop', replies).slice(-2)).toEqual([last, 'keep waiting']);
  });

  it('only waits at a task that it does not know', () => {
    expect(subgoals('juggle.', 'kitchen')).toEqual(['keep waiting']);
  });
});

it("the expert's executor settles an ambiguous request and goes on", () => {
  const moves = execute('take soap');
  expect(
    ['', 'Ambiguous request: Please', 'You focus on the soap.', ''].map((reply) => moves.next(reply).value),
  ).toEqual([
    { command: 'focus on soap', finished: false },
    { command: '0', finished: false },
    { command: 'pick up soap', finished: true },
    undefined,
  ]);
});

describe('abridging', () => {
  it.each([
    [
      view(
        'kitchen',
        'a fridge. The fridge door is closed. ',
        'a glass jar (containing a substance called sodium chloride)',
        'a stove, which is turned off. On the stove is: nothing.',
        'a table. On the table is: a glass cup (containing nothing), a red light bulb, which is on.',
        'unknown substance A',
      ),
      'In kitchen: fridge, glass jar (sodium chloride), stove, table with glass cup, red light bulb, which is on, ' +
        'unknown substance A',
    ],
    [
      'Your task is to measure the temperature of tin, which is located around the bedroom. If the tin temperature ' +
        'is above -50.0 degrees celsius, place it in the red box.',
      'measure temperature of tin in bedroom. If above -50, place it in red box.',
    ],
    ['a red light bulb, which is off. its anode is connected to: a terminal 2 on nail.', 'red light bulb is off.'],
    ['You focus on the book (The Origin of the Species).', 'Focused on book (The Origin of the Species).'],
    [
      'Ambiguous request: Please enter the number:\n0:\teat pea (in jar)\n1:\teat pea (in jar)\n2:\teat pea (in cup)\n',
      'Ambiguous request:\n0: eat pea (in jar)\n2: eat pea (in cup)',
    ],
  ])('rewords %j', (text, expected) => expect(abridge(text)).toBe(expected));

  it.each(['Your task is to ', 'This room is called ', 'Ambiguous request', ''])(
    'gets through a huge text that starts with %j',
    (start) => {
      // Quadratic time would pass the test's timeout.
      for (const filler of [' ', '.', 'If the ', '. On the ', '\n0', '(']) {
        expect(abridge(`${start}${filler.repeat(200_000)}\n0:\tend`)).toMatch(/end$/);
      }
    },
  );
});

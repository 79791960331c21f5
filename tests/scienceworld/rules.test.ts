import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { callRequest, parseReply, Reference } from '../../src/benchmarks/scienceworld/py4j.ts';
import { roundScore } from '../../src/benchmarks/scienceworld/simulator.ts';
import { isRefusal, segmentScienceworld } from '../../src/benchmarks/scienceworld/subgoals.ts';
import { listTasks, parseTaskId } from '../../src/benchmarks/scienceworld/tasks.ts';
import { scienceworldSettings } from '../../src/contract/benchmarks/scienceworld.ts';

describe('py4j', () => {
  it.each([
    ['!yro0', { ok: true, value: new Reference('o0') }],
    ['!ylo12', { ok: true, value: new Reference('o12') }],
    ['!yd-1.0E-2', { ok: true, value: -0.01 }],
    ['!yi7', { ok: true, value: 7 }],
    ['!ybfalse', { ok: true, value: false }],
    ['!yv', { ok: true, value: null }],
    ['!ys', { ok: true, value: '' }],
    ['!ysa\\nb\\\\n', { ok: true, value: 'a\nb\\n' }],
    ['!xro3', { ok: false, value: new Reference('o3') }],
    ['!x', { ok: false, value: null }],
  ])('reads %s', (line, reply) => expect(parseReply(line)).toEqual(reply));

  it.each(['', 'HTTP/1.1 200', '!yq1'])('refuses %j', (line) => expect(() => parseReply(line)).toThrow(/py4j/));

  it('keeps any command inside its one field', () => {
    const texts = fc.string({ unit: fc.constantFrom('\\', '\n', '\r', 'n', 'e', 'é', '\u2028') });
    const property = fc.property(texts, (text) => {
      const fields = callRequest(new Reference('o0'), 'step', [text]).split(/[\r\n]/);
      expect(fields).toHaveLength(6);
      expect(parseReply(`!y${fields[3]}`).value).toBe(text);
    });
    fc.assert(property, { seed: 1 });
  });
});

it('rounds halves to the even point', () => {
  expect([0.125, 0.375, 1 / 3, 2 / 3, -1].map(roundScore)).toEqual([0.12, 0.38, 0.33, 0.67, -1]);
});

it('tells refusals from replies', () => {
  const refusals = ['No known action matches that input.', 'The door is not open.', 'The stove is not moveable.'];
  const replies = ['You move to the kitchen.', 'Ambiguous request: Please', 'You see:\n\ta note: it is already open'];
  expect(refusals.filter(isRefusal)).toEqual(refusals);
  expect(replies.filter(isRefusal)).toEqual([]);
});

describe('sub-goals', () => {
  const cut = (...rows: [command: string, score: number, valid?: boolean][]) => {
    const steps = rows.map(([command, score, valid = true]) => ({
      command,
      observation: `did ${command}`,
      score,
      valid,
    }));
    return segmentScienceworld({ task: 'task', observation: 'start', steps });
  };

  it('cuts around moves, and after a pick-up, a focus and a gain', () => {
    const segments = cut(
      ['open door to hallway', 0.1],
      ['go to hallway', 0.2],
      ['fly', 0.2, false],
      ['go to kitchen', 0.2],
      ['look around', 0.2],
      ['open cupboard', 0.2],
      ['pick up pot', 0.2],
      ['focus on water', 0.2],
      ['move seed to pot', 0.2],
      ['0', 0.3],
      ['activate stove', 0.3],
      ['wait1', 0.3],
      ['teleport to outside', 0.3],
    );
    expect(segments.map(({ subgoal, steps, observation }) => [subgoal, steps.length, observation])).toEqual([
      ['go to hallway, kitchen, then look around', 5, 'start'],
      ['pick up pot, using cupboard', 2, 'did look around'],
      ['focus on water', 1, 'did pick up pot'],
      ['move seed to pot', 2, 'did focus on water'],
      ['activate stove, then wait1', 2, 'did 0'],
      ['teleport to outside', 1, 'did wait1'],
    ]);
  });

  it('keeps every step, in order, and flags only the last of a segment', () => {
    const commands = fc.constantFrom('go to hallway', 'look around', 'pick up cup', 'wait', '1', 'mix cup');
    const property = fc.property(fc.array(fc.tuple(commands, fc.nat(2), fc.boolean()), { maxLength: 40 }), (rows) => {
      const segments = cut(...rows);
      expect(segments.flatMap(({ steps }) => steps.map((step) => step.command))).toEqual(rows.map((row) => row[0]));
      for (const { steps, subgoal } of segments) {
        expect(subgoal).not.toBe('');
        expect(steps.findIndex((step) => step.finished)).toBe(steps.length - 1);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('splits', () => {
  const ids = (split, settings = {}) =>
    listTasks(split, scienceworldSettings.parse({ name: 'scienceworld', ...settings })).map(({ id }) => id);
  const names = (list) => new Set(list.map((id) => parseTaskId(id).name));

  it('share no variation, and cover all 7,207', () => {
    const all = ['train', 'validation', 'id', 'ood'].flatMap((split) => ids(split, { testVariations: 1000 }));
    expect([all.length, new Set(all).size]).toEqual([7207, 7207]);
  });

  it('draw up to ten test variations a task, with every task in the leading part', () => {
    expect([ids('id').length, ids('ood').length]).toEqual([70, 201]);
    expect(names(ids('ood').slice(0, 23)).size).toBe(23);
    expect(names(ids('train').slice(0, 30)).size).toBe(30);
  });

  it('come round more often in training to the tasks with most to learn', () => {
    const count = (split, name) => ids(split).filter((id, place) => place < 200 && id.startsWith(`${name}:`)).length;
    expect(count('train', 'use-thermometer')).toBeGreaterThan(3 * count('train', 'grow-fruit'));
    expect(count('validation', 'use-thermometer')).toBeLessThanOrEqual(count('validation', 'grow-fruit') + 1);
  });

  it('can be restricted without changing the draw', () => {
    expect(ids('id', { tasks: ['find-plant'] })).toEqual(ids('id').filter((id) => id.startsWith('find-plant:')));
    expect(names(ids('train', { trainTasks: ['boil'] }))).toEqual(new Set(['boil']));
    expect(ids('ood', { trainTasks: ['boil'] })).toEqual(ids('ood'));
  });

  it.each(['boil', 'boil:30', 'boil:-1', 'constructor:0'])('have no task %s', (id) => {
    expect(() => parseTaskId(id)).toThrow(/not a ScienceWorld task|variations 0 to 29/);
  });

  it("agree with the paper's labels", ({ skip }) => {
    const folder = process.env.MULTI2_TEST_DATA ?? skip('MULTI2_TEST_DATA is not set');
    const labelled = (file, label?) =>
      JSON.parse(readFileSync(join(folder, 'scienceworld', `paper-variations-${file}.json`), 'utf8'))
        .filter((row) => !label || row.is_seen === label)
        .map((row) => `${row.task_name}:${row.variation_id}`)
        .sort();
    expect(ids('id', { testVariations: 1000 }).sort()).toEqual(labelled('test', 'Seen'));
    expect(ids('ood', { testVariations: 1000 }).sort()).toEqual(labelled('test', 'Unseen'));
    expect(ids('validation').sort()).toEqual(labelled('dev'));
  });
});

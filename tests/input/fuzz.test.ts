import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { parseGame } from '../../src/benchmarks/alfworld/game.ts';
import { World } from '../../src/benchmarks/alfworld/world.ts';
import { parseReply } from '../../src/benchmarks/scienceworld/py4j.ts';
import { executorRow, plannerRow } from '../../src/datasets/paper.ts';
import type { FileRange } from '../../src/engine/graph/tensor.ts';
import { openSafetensors, sizeOf } from '../../src/engine/safetensors.ts';
import { staysInside } from '../../src/io/hub.ts';
import { readZipEntry } from '../../src/io/zip.ts';
import { kitchen, SOLUTION } from '../alfworld/kitchen.ts';
import { agentgymRow, imported, jsonl, saved } from '../datasets/support.ts';
import { scratchFolder } from '../support/scratch.ts';
import { damagedJson, damagedText, readsOrRefuses, seeded } from './damage.ts';

const JSON_PIECES = ['{', '}', '[', ']', '"', ',', ':', '\\', '1e999', '-', '\n', '\r'];

describe('safetensors', () => {
  const tensor = { dtype: 'F32', shape: [2, 2], data_offsets: [0, 16] };
  const header = {
    __metadata__: { format: 'pt' },
    a: tensor,
    b: { dtype: 'BF16', shape: [4], data_offsets: [16, 24] },
  };
  const save = (path: string, json: string, length = BigInt(Buffer.byteLength(json))) => {
    writeFileSync(
      path,
      Buffer.concat([Buffer.from(BigUint64Array.of(length).buffer), Buffer.from(json), Buffer.alloc(24)]),
    );
    return path;
  };

  test('a damaged header gives only tensors that lie inside the file', () => {
    const path = join(scratchFolder(), 'model.safetensors');
    const json = fc.oneof(damagedJson(header), damagedText(JSON.stringify(header), JSON_PIECES));
    const length = fc.option(fc.bigInt(0n, 2n ** 64n - 1n), { nil: undefined, freq: 2 });
    return readsOrRefuses(fc.tuple(json, length), 1000, (parts) => {
      for (const { data, shape, type } of openSafetensors(save(path, ...parts)).values()) {
        const { offset, length } = data as FileRange;
        expect(offset + length).toBeLessThanOrEqual(statSync(path).size);
        expect(length).toBe(sizeOf(shape) * (type === 'float32' ? 4 : 2));
      }
    });
  });

  test.each([
    [JSON.stringify({ a: tensor, b: tensor }), 'its tensors overlap'],
    ['['.repeat(1e6), 'nested more than 64'],
    ['[]', 'not a map of tensors'],
  ])('is refused (%#)', (json, cause) => {
    expect(() => openSafetensors(save(join(scratchFolder(), 'file'), json))).toThrow(cause);
  });
});

test('a damaged ALFWorld game plays or is refused', () => {
  const pieces = [
    '(',
    ')',
    ' ',
    '?x',
    '?o',
    '(not ',
    '(and ',
    '(exists (?x) ',
    '(= ?o ?r)',
    ';',
    '(:init)',
    '__proto__',
  ];
  const game = JSON.parse(kitchen());
  const problems = damagedText(game.pddl_problem, pieces).map((pddl_problem) =>
    JSON.stringify({ ...game, pddl_problem }),
  );
  const games = fc.oneof(problems, problems, damagedJson(game), damagedText(kitchen(), JSON_PIECES));
  return readsOrRefuses(games, 1500, (text) => {
    const world = new World(parseGame('damaged', text));
    for (const command of [...SOLUTION, ...world.admissibleCommands()]) world.step(command);
  });
});

test('a damaged py4j reply is a value or is refused', () => {
  const replies = ['!ysa\\nb\\\\n', '!yi12', '!yd0.5', '!ybtrue', '!xro3', '!yv'];
  const lines = fc.oneof(...replies.map((reply) => damagedText(reply, ['!', 'y', 'x', 'i', '\\', 'NaN', '1e999'])));
  const read = (line: string) => expect([undefined, NaN, Infinity]).not.toContainEqual(parseReply(line).value);
  return readsOrRefuses(lines, 1000, read, (error) => String(error).includes('py4j'));
});

describe('a damaged trajectory is stored whole or is refused', () => {
  const pieces = [
    'Action:',
    'Thought:',
    '\n',
    ', ',
    ' using ',
    'Goal: craft ',
    '0',
    '9'.repeat(400),
    '; True',
    'go to ',
  ];
  const chat = (opening: string, commands: string[]) => [
    { role: 'user', content: opening },
    ...commands.flatMap((command) => [
      { role: 'assistant', content: command },
      { role: 'user', content: 'Done.' },
    ]),
  ];
  const room = 'You are in the middle of a room.\nYour task is to: heat some apple and put it in fridge.';
  const history = ['look around', 'go to kitchen', 'focus on dove', '0'].map((action, index) => ({
    action,
    observation: 'This room is called the hallway.',
    score: index / 4,
  }));

  // `imported` reads the dataset back, and what it finds damaged there is no refusal of the input.
  const isRefusal = (error) => error.name === 'InputError' && !error.message.includes('is damaged');

  test.each([
    ['TextCraft by the paper', agentgymRow(0), 'paper'],
    ['TextCraft by items', agentgymRow(0), 'recursive'],
    ['ALFWorld', { messages: chat(room, SOLUTION), reward: 1 }, undefined],
    ['ScienceWorld', { taskName: 'find', variationIdx: 3, taskDescription: 'Find.', history }, undefined],
  ] as const)('%s', (_, row, rule) => {
    const folder = scratchFolder();
    const texts = fc.oneof(
      damagedJson(row, pieces),
      damagedJson(row, pieces),
      damagedText(JSON.stringify(row), JSON_PIECES),
    );
    const files = fc.tuple(fc.constantFrom('rows.json', 'rows.jsonl'), texts);
    const read = ([name, text]: string[]) => {
      writeFileSync(join(folder, name), text);
      return imported(join(folder, name), { rule, datasetsFolder: join(folder, 'datasets'), replace: true });
    };
    return readsOrRefuses(files, 100, read, isRefusal);
  });

  test("the paper's layout", async () => {
    const [episode] = (await imported(saved('rows.jsonl', jsonl([agentgymRow(0)])))).episodes;
    const [source, datasetsFolder] = [scratchFolder(), scratchFolder()];
    const layout = { high_data: [plannerRow(episode)], low_data: episode.segments.map(executorRow) };
    const read = (text: string) => {
      for (const role of Object.keys(layout)) {
        mkdirSync(join(source, role), { recursive: true });
        writeFileSync(join(source, role, 'expert.json'), JSON.stringify(JSON.parse(text)?.[role] ?? null));
      }
      return imported(source, { datasetsFolder, replace: true });
    };
    return readsOrRefuses(damagedJson(layout, pieces), 100, read, isRefusal);
  });
});

describe('an archive', async () => {
  const content = 'A game. '.repeat(20);
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(content), 'aa/game', { compress: false, mtime: new Date(2020, 0) });
  zip.end();
  const whole = await buffer(zip.outputStream);

  test('with a changed byte never gives other content', () => {
    const path = join(scratchFolder(), 'games.zip');
    return readsOrRefuses(fc.tuple(fc.noBias(fc.nat(whole.length - 1)), fc.nat(255)), 300, async ([place, byte]) => {
      writeFileSync(path, whole.with(place, byte));
      expect([content, undefined]).toContain((await readZipEntry(path, 'aa/game', 1000))?.toString());
    });
  });

  test('may name nothing outside itself', async () => {
    const path = saved('games.zip', Buffer.from(whole.toString('latin1').replaceAll('aa/', '../'), 'latin1'));
    await expect(readZipEntry(path, '../game', 1000)).rejects.toThrow('invalid relative path');
  });
});

test('a name that an index may give stays in its folder, on every platform', () => {
  const names = fc.string({ unit: fc.constantFrom('.', '..', '/', '\\', 'a', 'C:', '\0') });
  const property = fc.property(names.filter(staysInside), (name) => {
    expect(posix.resolve('/model', name)).toMatch(/^\/model\/./);
    expect(win32.resolve('D:\\model', name)).toMatch(/^D:\\model\\./);
  });
  fc.assert(property, seeded(300));
});

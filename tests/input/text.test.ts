import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseShallowJson } from '../../src/io/json.ts';
import { splitLines } from '../../src/io/text.ts';
import { readTasks } from '../../src/main/evaluations.ts';
import { experimentOf, readSource } from '../../src/main/experiments.ts';
import { saved } from '../datasets/support.ts';
import { damagedText, readsOrRefuses, seeded } from './damage.ts';

async function linesOf(...args: Parameters<typeof splitLines>) {
  const lines = [];
  for await (const line of splitLines(...args)) lines.push(line);
  return lines;
}

test('lines and their numbers do not depend on where the chunks end', () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('\r', '\n', 'a', ' ', '\u2028') }));
  const property = fc.asyncProperty(chunks, async (texts) => {
    const all = texts
      .join('')
      .split(/\r\n|\r|\n/)
      .map((text, index) => ({ text, number: index + 1 }));
    expect(await linesOf(texts, 'file', 1)).toEqual(all.filter(({ text }) => text.includes('a')));
  });
  return fc.assert(property, seeded(300));
});

test('a line that never ends is refused at the limit', async () => {
  function* endless() {
    for (yield 'first\n'; ;) yield 'a'.repeat(1e5);
  }
  await expect(linesOf(endless(), 'file', 1)).rejects.toThrow('file, line 2: it is larger than 1 MB');
});

test('brackets in a string are no nesting', () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom('['.repeat(70), '"', '\\', '{') }));
  fc.assert(
    fc.property(texts, (value) => void expect(parseShallowJson(JSON.stringify(value))).toEqual(value)),
    seeded(300),
  );
  const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
  expect(parseShallowJson(nested(64))).toHaveLength(1);
  expect(() => parseShallowJson(nested(65))).toThrow('nested more than 64');
});

const EXPERIMENT =
  'name: 実験 № 1\n\nmodel: tiny\nlora: &small { rank: 8 }\noffline:\n  learningRate: 1e-4 # As in the paper\n';
const read = (content: string | Buffer) => experimentOf(readSource(saved('my file.yaml', content)), []);

test.each([
  ['\n', ''],
  ['\r\n', '\uFEFF'],
  ['\r', ''],
])('an experiment with line ends %j is read', (end, mark) => {
  expect(read(mark + EXPERIMENT.replaceAll('\n', end))).toMatchObject({
    name: '実験 № 1',
    lora: { rank: 8 },
    offline: { learningRate: 0.0001 },
  });
});

const doubling = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);

test.each([
  ['Save it as UTF-8', Buffer.from(`\uFEFF${EXPERIMENT}`, 'utf16le')],
  ['over the limit of 1 MB', '#'.repeat(1e6 + 1)],
  ['more than 200000 words', `[${'1,'.repeat(1e5)}]`],
  ['nested more than 64', '- '.repeat(9e4)],
  ['nested more than 64', '['.repeat(65) + ']'.repeat(65)],
  ['nested more than 64', '['.repeat(5000) + ']'.repeat(5000)],
  ['nested more than 64', 'grid: &grid { settings: { seed: [*grid] } }'],
  ['alias count', ['a0: &a0 [1]', ...doubling].join('\n')],
  ['more than 2000 aliases', `[${'&a 1, *a, '.repeat(2001)}]`],
  ['indentation at line 2, column 1', 'lora:\n\trank: 1'],
  ['line 3 repeats the key seed', 'seed: 1\nname: a\nseed: 2'],
  ['several documents', 'seed: 1\n---\nseed: 2'],
])('an experiment is refused: %s (%#)', (cause, content) => expect(() => read(content)).toThrow(cause));

test('a damaged experiment is read or is refused', () => {
  const pieces = ['[', '{', ': ', '- ', '*small', '<<: ', '!!set ', '? ', '\t', '\n', '"', '.inf', '__proto__'];
  return readsOrRefuses(damagedText(EXPERIMENT, pieces), 300, read);
});

test('a task file may have any line ends, and U+2028 in a task', async () => {
  expect(await readTasks(saved('my tasks.jsonl', '\uFEFF{"id": 1, "task": "a\u2028b"}\r\r{"id": "任务"}\r\n'))).toEqual(
    [
      { id: '1', source: 'a\u2028b' },
      { id: '任务', source: undefined },
    ],
  );
});

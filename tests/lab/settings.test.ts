import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../src/contract/errors.ts';
import { experimentOf, presetIds, readSource } from '../../src/main/experiments.ts';
import { isGrid, planGrid } from '../../src/main/grid-plan.ts';
import { parseAssignment, resolveBenchmark } from '../../src/main/settings.ts';
import { scratchFolder } from '../support/scratch.ts';

const presetOrFileExperiment = (name, overrides) => experimentOf(readSource(name), overrides);

function load(content: string | Buffer, assignments: string[] = [], folder = scratchFolder()) {
  writeFileSync(join(folder, 'mine.yaml'), content);
  return presetOrFileExperiment(join(folder, 'mine.yaml'), assignments.map(parseAssignment));
}

test.each(presetIds())('the preset %s is valid, and has its name', (id) => {
  const source = readSource(id);
  expect((isGrid(source) ? planGrid(source, []) : experimentOf(source, [])).name).toBe(id);
});

test("a method's own settings win over a file's, and --set may not contradict them", () => {
  const file = 'method: vanilla-iql\noffline: {lambda: 3, beta: 2}';
  expect(load(file).offline).toMatchObject({ lambda: 0, beta: 2 });
  expect(() => load(file, ['offline.lambda=3'])).toThrow(/vanilla-iql is defined by offline.lambda=0/);
});

test('an endpoint serves only prompt methods, and its address holds no secret', () => {
  expect(() => load('endpoint: {url: "http://127.0.0.1:1/v1"}')).toThrow(/cannot be trained/);
  expect(() => load('method: react\nendpoint: {url: "http://me:secret@127.0.0.1:1"}')).toThrow(/no password/);
});

test.each([
  'seed: 3\noffline:\n  learningRate: 1e-3\n',
  '\uFEFFseed: 3\r\n\r\noffline:\r\n  learningRate: 0.001 # peak\r\n',
  '{\n\t"seed": 3,\n\t"offline": {"learningRate": 1E-3}\n}',
])('reads %j', (content) => {
  expect(load(content)).toMatchObject({ name: 'mine', seed: 3, offline: { learningRate: 0.001, beta: 10 } });
});

test("--set reads a value by its setting's type, and keeps the rest of the section", () => {
  const assignments = [
    'online.learningRate=1e-4',
    'name=007',
    'description=a: b # c=d',
    'evaluation.splits=ood,id',
    'lora={alpha: 2}',
  ];
  expect(load('lora: {rank: 4}', assignments)).toMatchObject({
    online: { learningRate: 1e-4 },
    name: '007',
    description: 'a: b # c=d',
    evaluation: { splits: ['ood', 'id'] },
    lora: { rank: 4, alpha: 2 },
  });
});

test('another benchmark starts from its own defaults, in whatever order it is named', () => {
  const { benchmark } = load('benchmark: {subgoals: paper}', ['benchmark.maxMoves=7', 'benchmark.name=scienceworld']);
  expect(benchmark).toMatchObject({ name: 'scienceworld', maxMoves: 7 });
  expect(resolveBenchmark('textcraft', ['subgoals=paper'])).toMatchObject({ subgoals: 'paper' });
});

test("--set reaches into a module's own options", () => {
  const assignments = ['options.size=3', 'options.__proto__.polluted=1'];
  expect(resolveBenchmark('module', assignments)).toMatchObject({ options: { size: 3 } });
  expect({}).not.toHaveProperty('polluted');
});

test("paths become absolute: a file's from its folder, those of --set from the working folder", () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'models', 'small'), { recursive: true });
  const content = 'model: models/small\nbenchmark: {name: alfworld, games: games.zip}';
  expect(load(content, [], folder)).toMatchObject({
    model: join(folder, 'models', 'small'),
    benchmark: { games: join(folder, 'games.zip') },
  });
  expect(load(content, ['model=owner/name', 'benchmark.games=other.zip'], folder)).toMatchObject({
    model: 'owner/name',
    benchmark: { games: resolve('other.zip') },
  });
});

test.each([
  ['{}', 'offline.lamda=1', 'Did you mean offline.lambda?'],
  ['{}', 'rank=1', 'Did you mean lora.rank?'],
  ['{}', 'benchmark.subgoal=paper', 'Did you mean benchmark.subgoals?'],
  ['warmup: {learning_rate: 1}', 'seed=1', 'Did you mean warmup.learningRate?'],
  ['lora.rank: 4', 'seed=1', 'Write lora.rank nested'],
  ['{}', '__proto__.polluted=1', 'no setting "__proto__.polluted"'],
  ['{}', 'constructor.prototype.polluted=1', 'no setting'],
  ['{}', 'lora.rank=0', 'lora.rank cannot be 0'],
  ['{}', 'seed=abc', "seed cannot be 'abc'"],
  ['{}', 'seed', '--set takes path=value'],
  ['{}', 'lora=[', 'not YAML or JSON'],
  ['lora: 3', 'lora.rank=4', 'lora cannot be 3'],
  ['benchmark: chess', 'seed=1', 'no benchmark "chess"'],
  ['version: 2\nfuture: true', 'seed=1', 'format version 2'],
  ['seed: 1\nseed: 2', 'seed=1', 'line 2'],
  ['', 'seed=1', 'a map of settings'],
])('%j with --set %s says: %s', (content, assignment, message) => {
  expect(() => load(content, [assignment])).toThrow(InputError);
  expect(() => load(content, [assignment])).toThrow(message);
  expect({}).not.toHaveProperty('polluted');
});

test('a file that is too large, too deep or not UTF-8 is refused', () => {
  expect(() => load('#'.repeat(2e6))).toThrow(/limit of 1 MB/);
  expect(() => load('['.repeat(20_000))).toThrow(InputError);
  expect(() => load(Buffer.from('\uFEFFseed: 1', 'utf16le'))).toThrow(/UTF-8/);
});

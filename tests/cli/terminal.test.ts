import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { printable, progressBar } from '../../src/main/cli/terminal.ts';

test('escapes are spelt out, and JSON keeps its meaning', () => {
  const text = 'a\x1b[2J\x9b1m\x07\rb\u202e\té\n';
  expect(printable(text)).toBe('a\\u001b[2J\\u009b1m\\u0007\\u000db\\u202e\té\n');
  expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
});

test('off a terminal, progress is a plain line for each activity', () => {
  const stream = new PassThrough({ encoding: 'utf8' });
  const bar = progressBar(stream as never);
  for (let done = 0; done < 100; done++) bar.update('Training', done, 100);
  bar.update('Downloading', 5e6, 2e7, 90);
  expect(stream.read()).toBe('Training  0/100\nDownloading  25%  1 min 30 s left\n');
});

test('on a terminal, progress is a bar', () => {
  const stream = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY: true, columns: 80 });
  progressBar(stream as never).update('Training', 1, 4, 3);
  expect(stream.read()).toContain(`Training  ${'█'.repeat(6)}${'░'.repeat(18)}  1/4  3 s left`);
});

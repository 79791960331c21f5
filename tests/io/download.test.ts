import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../src/contract/errors.ts';
import { download } from '../../src/io/download.ts';
import { localServer, sha256 } from '../support/hub.ts';
import { scratchFolder } from '../support/scratch.ts';

const BODY = '0123456789'.repeat(100);

test('resumes a dropped connection from the byte where it ended', async () => {
  const ranges: (string | undefined)[] = [];
  let drop = () => {};
  const { url } = await localServer(({ headers: { range } }, response) => {
    ranges.push(range);
    const from = Number(/\d+/.exec(range ?? '0')![0]);
    response.writeHead(range ? 206 : 200, { 'content-length': BODY.length - from });
    if (range) return void response.end(BODY.slice(from));
    response.write(BODY.slice(0, 300));
    drop = () => response.destroy();
  });
  const folder = scratchFolder();
  const progress: number[][] = [];
  const onProgress = (...report: number[]) => (progress.push(report), drop());
  await download(url, join(folder, 'file'), { sha256: sha256(BODY), onProgress });
  expect(readFileSync(join(folder, 'file'), 'utf8')).toBe(BODY);
  expect(ranges).toEqual([undefined, 'bytes=300-']);
  expect(progress).toEqual([
    [300, 1000],
    [1000, 1000],
  ]);
  expect(readdirSync(folder)).toEqual(['file']);
});

test('starts again when the server ignores the range', async () => {
  const { url } = await localServer((_, response) => response.end(BODY));
  const path = join(scratchFolder(), 'file');
  writeFileSync(`${path}.part`, 'stale');
  await download(url, path);
  expect(readFileSync(path, 'utf8')).toBe(BODY);
});

test('keeps nothing of a file with the wrong hash', async () => {
  const { url } = await localServer((_, response) => response.end('something else'));
  const folder = scratchFolder();
  await expect(download(url, join(folder, 'file'), { sha256: sha256(BODY) })).rejects.toThrow(/wrong hash/);
  expect(readdirSync(folder)).toEqual([]);
});

test("checks a small file against Git's hash of it", async () => {
  const gitSha1 = 'ce013625030ba8dba906f756967f9e9ca394464a';
  const { url } = await localServer((request, response) => response.end(request.url === '/whole' ? 'hello\n' : 'hel'));
  const path = join(scratchFolder(), 'file');
  await expect(download(`${url}/cut`, path, { gitSha1 })).rejects.toThrow(/wrong hash/);
  await download(`${url}/whole`, path, { gitSha1 });
  expect(readFileSync(path, 'utf8')).toBe('hello\n');
});

test.each([
  ['all of the file', BODY, 0, ['bytes=1000-']],
  ['a part of another file', 'other', 0, ['bytes=5-', undefined]],
  ['a part that the server misplaces', '01234', 2, ['bytes=5-', undefined]],
])('finishes from %s', async (_, held, shift, expected) => {
  const ranges: (string | undefined)[] = [];
  const { url } = await localServer(({ headers: { range } }, response) => {
    ranges.push(range);
    if (!range) return void response.end(BODY);
    const from = Number(/\d+/.exec(range)![0]) - shift;
    if (from === BODY.length) response.writeHead(416, { 'content-range': 'bytes */1000' }).end();
    else response.writeHead(206, { 'content-range': `bytes ${from}-999/1000` }).end(BODY.slice(from));
  });
  const path = join(scratchFolder(), 'file');
  writeFileSync(`${path}.part`, held);
  await download(url, path, { sha256: shift ? undefined : sha256(BODY) });
  expect([readFileSync(path, 'utf8'), ranges]).toEqual([BODY, expected]);
});

test.each([
  [404, 1],
  [503, 3],
])('gives up on status %i after %i tries', async (status, tries) => {
  let seen = 0;
  const { url } = await localServer((_, response) => (seen++, response.writeHead(status).end()));
  const failure = download(url, join(scratchFolder(), 'file'));
  await expect(failure).rejects.toThrow(InputError);
  await expect(failure).rejects.toThrow(`answered ${status}`);
  expect(seen).toBe(tries);
});

test('two downloads of one file fetch it once', async () => {
  let seen = 0;
  const { url } = await localServer((_, response) => (seen++, response.end(BODY)));
  const path = join(scratchFolder(), 'file');
  await Promise.all([download(url, path), download(url, path)]);
  expect([seen, readFileSync(path, 'utf8')]).toEqual([1, BODY]);
});

test('what the progress callback throws ends the download as it is', async () => {
  const { url } = await localServer((_, response) => response.end(BODY));
  const stop = new Error('stop');
  const onProgress = () => {
    throw stop;
  };
  await expect(download(url, join(scratchFolder(), 'file'), { onProgress })).rejects.toBe(stop);
});

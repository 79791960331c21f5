import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { InputError } from '../../src/contract/errors.ts';
import { MAX_MESSAGE_BYTES } from '../../src/main/bridge.ts';
import { serveLab, type WebHost } from '../../src/main/web/index.ts';
import { stubLab } from './stub-lab.ts';

let root: string;
let stub: ReturnType<typeof stubLab>;
let host: WebHost;
let url: URL;

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'multi2-web-'));
  mkdirSync(join(root, 'page'));
  writeFileSync(join(root, 'page', 'index.html'), 'the page');
  writeFileSync(join(root, 'page-secret.txt'), 'secret');
  stub = stubLab();
  host = await serveLab(stub.lab, { port: 0, folder: join(root, 'page') });
  url = new URL(host.url);
});

afterEach(async () => {
  await host.close();
  rmSync(root, { recursive: true });
});

/** Sends the path as it is written, which fetch would tidy. */
async function request(path: string, headers = {}) {
  const [response]: IncomingMessage[] = await once(
    get({ host: url.hostname, port: url.port, path, headers }),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function connect(path = `/lab${url.search}`, headers: Record<string, string> = { origin: url.origin }) {
  const socket = new WebSocket(`ws://${url.host}${path}`, { headers });
  await once(socket, 'open');
  return socket;
}

async function nextMessage(socket: WebSocket) {
  return JSON.parse(String(await once(socket, 'message').then(([data]) => data)));
}

function call(socket: WebSocket, method: string, ...args: unknown[]) {
  socket.send(JSON.stringify({ t: 'q', i: 'call', m: method, a: args }));
  return nextMessage(socket);
}

describe('files', () => {
  test('the page comes with a policy that allows nothing inline or foreign', async () => {
    const { body, headers } = await request('/');
    expect(body).toBe('the page');
    expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|(?<!img-src 'self' )data:/);
  });

  test.each([
    '/../page-secret.txt',
    '/%2e%2e/page-secret.txt',
    '/..%2fpage-secret.txt',
    '/..\\page-secret.txt',
    '/%00',
    '/%',
  ])('nothing outside the folder is served at %s', async (path) =>
    expect(await request(path)).toMatchObject({ status: 404, body: '' }),
  );

  test('a reversed range gets the whole file', async () => {
    expect(await request('/', { range: 'bytes=5-2' })).toMatchObject({ status: 200, body: 'the page' });
  });

  test.each(['lab.test', 'localhost.lab.test', '127.0.0.1.lab.test:80'])('the Host %s is refused', async (name) => {
    expect((await request('/', { host: name })).status).toBe(403);
    await expect(connect(undefined, { host: name, origin: `http://${name}` })).rejects.toThrow('403');
  });
});

describe('sockets', () => {
  test.each(['/lab', '/lab?token=', `/lab?token=${'a'.repeat(32)}`])('%s lacks the token', async (path) => {
    await expect(connect(path)).rejects.toThrow('401');
    expect((await request(path)).status).toBe(401);
  });

  test('no other path takes a socket', async () => {
    await expect(connect('/')).rejects.toThrow('404');
  });

  test.each([{ origin: 'http://lab.test' }, { origin: 'http://127.0.0.1:1' }, { origin: 'null' }, {}])(
    'the token does not admit %o',
    (headers) => expect(connect(undefined, headers)).rejects.toThrow('403'),
  );

  test('a tunnel on another local port is admitted', async () => {
    const socket = await connect(undefined, { host: 'localhost:9000', origin: 'http://localhost:9000' });
    expect((await call(socket, 'getRun', 'run-1')).r).toEqual(stub.run);
  });

  test('changes reach a page until it leaves', async () => {
    const socket = await connect();
    for (const listener of stub.listeners) listener({ runId: 'run-1' });
    expect(await nextMessage(socket)).toMatchObject({ m: 'changed', a: [{ runId: 'run-1' }] });
    socket.close();
    await expect.poll(() => stub.listeners.size, { timeout: 30_000 }).toBe(0);
  });
});

describe('calls', () => {
  test('an error arrives as its message alone', async () => {
    expect((await call(await connect(), 'getRun', 'other')).e).toBe('There is no run other.');
  });

  test.each([[[]], [[7]], [[{ preset: 'smoke', changes: {}, folder: '..' }]], [[{ changes: {} }, 'more']]])(
    'the arguments %j never reach the lab',
    async (args) => {
      const start = vi.spyOn(stub.lab, 'start');
      expect((await call(await connect(), 'start', ...args)).e).toContain('Bad arguments for start');
      expect(start).not.toHaveBeenCalled();
    },
  );

  test.each(['close', 'onChange', 'dispatcher', 'constructor', '__proto__'])(
    '%s is not part of the API',
    async (method) => {
      expect((await call(await connect(), method)).e).toBe(`The lab has no method "${method}".`);
    },
  );

  test.each([
    ['not JSON', '{', 1008],
    ['not a call', 'null', 1008],
    ['too long', ' '.repeat(MAX_MESSAGE_BYTES + 1), 1009],
  ])('a message that is %s closes its own socket and no other', async (_fault, message, code) => {
    const [faulty, other] = [await connect(), await connect()];
    faulty.send(message);
    expect((await once(faulty, 'close'))[0]).toBe(code);
    expect((await call(other, 'listRuns')).r).toHaveLength(1);
  });
});

describe('starting', () => {
  test('each host has a token of its own', async () => {
    const second = await serveLab(stub.lab, { port: 0 });
    await expect(connect(`/lab${new URL(second.url).search}`)).rejects.toThrow('401');
    await second.close();
  });

  test('a port that is taken gives one message', async () => {
    const second = serveLab(stub.lab, { port: Number(url.port) });
    await expect(second).rejects.toThrow(InputError);
    await expect(second).rejects.toThrow(`already in use 127.0.0.1:${url.port}`);
  });
});

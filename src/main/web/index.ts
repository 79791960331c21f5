import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Channel } from '../../contract/channel.ts';
import { InputError, messageOf } from '../../contract/errors.ts';
import type { Lab } from '../../contract/lab.ts';
import { bridgeLab, MAX_MESSAGE_BYTES } from '../bridge.ts';
import { refuseRequest, refuseSocket } from './guards.ts';
import { CONTENT_SECURITY_POLICY } from './policy.ts';

interface WebHostOptions {
  /** 0 takes any free port. By default USUAL_PORT, or any free one if that is taken. */
  port?: number;
  /** The built page. By default out/renderer, beside the bundle that holds this code. */
  folder?: string;
}

export interface WebHost {
  /** Holds the token. */
  url: string;
  /** Leaves the lab open. */
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 7322;
const POLICY_VIOLATION = 1008;
const HEADERS = new Map([
  ['Content-Security-Policy', `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Referrer-Policy', 'no-referrer'],
  ['X-Content-Type-Options', 'nosniff'],
]);

function servePage(folder: string, token: string): RequestListener {
  // `dev` looks files up as they are asked for, so a rebuild under a live host is harmless.
  const serveFile = sirv(folder, { dev: true, etag: true });
  return (request, response) => {
    response.setHeaders(HEADERS);
    // The page needs no ranges, and sirv throws on a reversed one.
    delete request.headers.range;
    const refusal = refuseRequest(request, token);
    if (refusal) response.writeHead(refusal.status, { 'Content-Type': 'text/plain' }).end(refusal.reason);
    else serveFile(request, response);
  };
}

function serveSocket(lab: Lab, socket: WebSocket): void {
  const channel: Channel = {
    post: (message) => socket.send(message),
    listen: (listener) => socket.on('message', (data) => listener(data.toString())),
  };
  const disconnect = bridgeLab(lab, channel, () => socket.close(POLICY_VIOLATION, 'Malformed message'));
  // ws closes the socket itself after an error, such as a message past the limit.
  socket.on('error', disconnect).on('close', disconnect);
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    throw new InputError(`Cannot serve on port ${port} (${messageOf(error)}). Choose another with --port.`);
  }
  return (server.address() as AddressInfo).port;
}

/** Serves the interface to browsers on this machine, or at the far end of an SSH tunnel. */
export async function serveLab(lab: Lab, options: WebHostOptions): Promise<WebHost> {
  const token = randomBytes(24).toString('base64url');
  const folder = options.folder ?? fileURLToPath(new URL('../renderer', import.meta.url));
  const server = createServer(servePage(folder, token));
  const port = await (options.port === undefined
    ? listen(server, USUAL_PORT).catch(() => listen(server, 0))
    : listen(server, options.port));
  const sockets = new WebSocketServer({
    server,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }, decide) => {
      const refusal = refuseSocket(req, token);
      decide(refusal === undefined, refusal?.status, refusal?.reason);
    },
  });
  sockets.on('connection', (socket) => serveSocket(lab, socket));

  return {
    url: `http://${LOOPBACK}:${port}/?token=${token}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      sockets.close();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { SOCKET_PATH } from '../../contract/channel.ts';

export interface Refusal {
  status: 401 | 403 | 404;
  reason: string;
}

/** Any port, since an SSH tunnel's local end need not match the lab's. Any other name may be DNS rebinding. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

function isToken(given: string, token: string): boolean {
  const [left, right] = [Buffer.from(given), Buffer.from(token)];
  return left.length === right.length && timingSafeEqual(left, right);
}

function isForLab(request: IncomingMessage): boolean {
  return request.url?.split('?')[0] === SOCKET_PATH;
}

/** The page's own files hold no data and need no token. Everything about the workspace is behind SOCKET_PATH. */
export function refuseRequest(request: IncomingMessage, token: string): Refusal | undefined {
  const { host = '', origin } = request.headers;
  if (!LOOPBACK_HOST.test(host)) return { status: 403, reason: 'The lab answers only at localhost or 127.0.0.1.' };
  if (origin !== undefined && origin !== `http://${host}`) {
    return { status: 403, reason: 'The lab answers only its own page.' };
  }
  const given = new URLSearchParams(request.url?.split('?')[1]).get('token') ?? '';
  if (isForLab(request) && !isToken(given, token)) {
    return { status: 401, reason: 'Open the address that the lab printed, with its token.' };
  }
  return undefined;
}

export function refuseSocket(request: IncomingMessage, token: string): Refusal | undefined {
  if (!isForLab(request)) return { status: 404, reason: `The lab takes sockets at ${SOCKET_PATH}.` };
  if (request.headers.origin === undefined) return { status: 403, reason: 'A socket must name its origin.' };
  return refuseRequest(request, token);
}

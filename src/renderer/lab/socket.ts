import { type Channel, SOCKET_PATH } from '../../contract/channel.ts';

/** `refused`: a lab answers, but not to this page's token. */
export type Outage = 'unreachable' | 'refused';

const RETRY_MS = 1500;

/** Moves the token out of the address bar. Unlike a cookie, storage is not shared with other ports of localhost. */
function keepToken(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (token === null) return;
  localStorage.setItem('token', token);
  history.replaceState(null, '', location.pathname + location.hash);
}

/** A browser does not tell why a socket failed, so the same address is asked over HTTP. */
function diagnose(address: string): Promise<Outage> {
  return fetch(`http://${address}`, { signal: AbortSignal.timeout(RETRY_MS) }).then(
    (response) => (response.status === 401 ? 'refused' : 'unreachable'),
    () => 'unreachable',
  );
}

export function keepSocketOpen(onOpen: (channel: Channel) => void, onOutage: (outage: Outage) => void): void {
  keepToken();
  const address = `${location.host}${SOCKET_PATH}?token=${encodeURIComponent(localStorage.getItem('token') ?? '')}`;
  const socket = new WebSocket(`ws://${address}`);
  socket.addEventListener('open', () =>
    onOpen({
      post: (message) => socket.send(message),
      listen: (listener) => socket.addEventListener('message', (event) => listener(event.data)),
    }),
  );
  socket.addEventListener('close', async () => {
    onOutage(await diagnose(address));
    setTimeout(() => keepSocketOpen(onOpen, onOutage), RETRY_MS);
  });
}

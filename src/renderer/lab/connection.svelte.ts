import { type BirpcReturn, createBirpc } from 'birpc';
import { type Channel, type Desktop, DESKTOP_CHANNEL } from '../../contract/channel.ts';
import type { LabApi, LabChange, LabEvents } from '../../contract/lab.ts';
import { keepSocketOpen, type Outage } from './socket.ts';

const UNREACHABLE = 'The lab is unreachable. Try again once it is back.';
const changes = new EventTarget();

/** Undefined in a browser. */
export const desktop: Desktop | undefined = Reflect.get(window, DESKTOP_CHANNEL);

class Connection {
  api = $state.raw<BirpcReturn<LabApi, LabEvents>>();
  /** Why there is no `api`. Undefined, too, before the first attempt ends. */
  outage = $state<Outage>();
}
export const connection = new Connection();

function open(channel: Channel): void {
  connection.outage = undefined;
  connection.api = createBirpc<LabApi, LabEvents>(
    { changed: (change) => void changes.dispatchEvent(new CustomEvent('change', { detail: change })) },
    // No time limit: starting a run may wait on the network to check its model.
    { post: channel.post, on: channel.listen, serialize: JSON.stringify, deserialize: JSON.parse, timeout: -1 },
  );
}

function lose(outage: Outage): void {
  connection.api?.$close(new Error(UNREACHABLE));
  connection.api = undefined;
  connection.outage = outage;
}

export function connect(): void {
  if (desktop) open(desktop);
  else keepSocketOpen(open, lose);
}

export function requireLab(): LabApi {
  if (!connection.api) throw new Error(UNREACHABLE);
  return connection.api;
}

export function onLabChange(listener: LabEvents['changed'], signal: AbortSignal): void {
  changes.addEventListener('change', (event) => listener((event as CustomEvent<LabChange>).detail), { signal });
}

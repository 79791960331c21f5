/** A two-way line of JSON messages between a page and its host, over which the Lab API is called. */
export interface Channel {
  post(message: string): void;
  listen(listener: (message: string) => void): void;
}

/** Names the desktop's IPC channel, and the property of `window` where the preload puts its `Channel`. */
export const DESKTOP_CHANNEL = 'labChannel';

/** Where the web host takes WebSockets. */
export const SOCKET_PATH = '/lab';

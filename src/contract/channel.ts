/** A two-way line of JSON messages between a page and its host, over which the Lab API is called. */
export interface Channel {
  post(message: string): void;
  listen(listener: (message: string) => void): void;
}

export type PathKind = 'file' | 'folder';

/** What the preload gives the page, as `window[DESKTOP_CHANNEL]`. */
export interface Desktop extends Channel {
  pathOf(file: File): string;
  /** Shows the system's dialog. */
  choosePath(kind: PathKind): Promise<string | undefined>;
}

/** The desktop's IPC channels. */
export const DESKTOP_CHANNEL = 'labChannel';
export const CHOOSE_CHANNEL = 'choosePath';
export const NAVIGATE_CHANNEL = 'navigate';

/** Where the web host takes WebSockets. */
export const SOCKET_PATH = '/lab';

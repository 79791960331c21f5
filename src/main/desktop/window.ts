import { fileURLToPath } from 'node:url';
import { BrowserWindow, type WebContents } from 'electron';
import { type Channel, DESKTOP_CHANNEL } from '../../contract/channel.ts';
import type { Lab } from '../../contract/lab.ts';
import { bridgeLab } from '../bridge.ts';

function built(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** Hears only the window's top frame, which can hold no page but the lab's. */
function channelTo(contents: WebContents): Channel {
  return {
    post: (message) => {
      if (!contents.isDestroyed()) contents.send(DESKTOP_CHANNEL, message);
    },
    listen: (listener) => {
      contents.ipc.on(DESKTOP_CHANNEL, (event, message: unknown) => {
        if (event.senderFrame === contents.mainFrame && typeof message === 'string') listener(message);
      });
    },
  };
}

export async function openWindow(lab: Lab): Promise<void> {
  const window = new BrowserWindow({
    width: 1280,
    height: 800,
    minWidth: 960,
    minHeight: 600,
    show: false,
    webPreferences: {
      preload: built('preload/index.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const contents = window.webContents;
  // Screens differ only in the address's fragment, which is no navigation.
  contents.on('will-navigate', (event) => event.preventDefault());
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.once('closed', bridgeLab(lab, channelTo(contents), console.error));
  await window.loadFile(built('renderer/index.html'));
  window.show();
}

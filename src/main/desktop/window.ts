import { BrowserWindow, dialog, nativeTheme, type IpcMainInvokeEvent, type WebContents } from 'electron';
import {
  CHOOSE_CHANNEL,
  DESKTOP_CHANNEL,
  NAVIGATE_CHANNEL,
  type Channel,
  type PathKind,
} from '../../contract/channel.ts';
import type { Lab } from '../../contract/lab.ts';
import { packagePath } from '../../io/package.ts';
import { bridgeLab } from '../bridge.ts';
import { PAGE_URL } from './page.ts';
import { rememberedPlace, rememberPlace } from './place.ts';

/** The window's top frame can hold no page but the lab's. */
const isFromPage = (event: Pick<IpcMainInvokeEvent, 'sender' | 'senderFrame'>): boolean =>
  event.senderFrame === event.sender.mainFrame;

function channelTo(contents: WebContents): Channel {
  return {
    post: (message) => {
      if (!contents.isDestroyed()) contents.send(DESKTOP_CHANNEL, message);
    },
    listen: (listener) => {
      contents.ipc.on(DESKTOP_CHANNEL, (event, message: unknown) => {
        if (isFromPage(event) && typeof message === 'string') listener(message);
      });
    },
  };
}

/** The one window. On macOS it may be closed while the app goes on. */
export class LabWindow {
  private window?: BrowserWindow;

  constructor(private readonly lab: Lab) {}

  /** Opens or raises it, at the screen of `hash` if one is given. */
  async show(hash = ''): Promise<void> {
    if (!this.window) return this.open(hash);
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
    if (hash) this.window.webContents.send(NAVIGATE_CHANNEL, hash);
  }

  async choosePath(kind: PathKind): Promise<string | undefined> {
    await this.show();
    const { filePaths } = await dialog.showOpenDialog(this.window!, {
      properties: [kind === 'folder' ? 'openDirectory' : 'openFile'],
    });
    return filePaths.at(0);
  }

  goBack(): void {
    this.window?.webContents.navigationHistory.goBack();
  }

  setProgress(share: number | null): void {
    this.window?.setProgressBar(share ?? -1);
  }

  private async open(hash: string): Promise<void> {
    const { maximized, ...bounds } = rememberedPlace();
    const window = (this.window = new BrowserWindow({
      ...bounds,
      minWidth: 960,
      minHeight: 600,
      show: false,
      icon: packagePath('resources', 'icon.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#111418' : '#f6f7f9',
      webPreferences: {
        preload: packagePath('out', 'preload', 'index.cjs'),
        contextIsolation: true,
        sandbox: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    }));
    const contents = window.webContents;
    // Screens differ only in the address's fragment, which is no navigation.
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.ipc.handle(CHOOSE_CHANNEL, (event, kind) => (isFromPage(event) ? this.choosePath(kind) : undefined));
    window.on('close', () => rememberPlace(window));
    window.once('closed', bridgeLab(this.lab, channelTo(contents), console.error));
    window.once('closed', () => (this.window = undefined));
    await window.loadURL(PAGE_URL + hash);
    if (maximized) window.maximize();
    window.show();
  }
}

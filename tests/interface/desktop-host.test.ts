// The desktop host against a stand-in for Electron. It shows what the host asks for, and not what Electron does with that.
import { EventEmitter } from 'node:events';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, test, vi } from 'vitest';
import { CHOOSE_CHANNEL, DESKTOP_CHANNEL, NAVIGATE_CHANNEL } from '../../src/contract/channel.ts';
import { packagePath } from '../../src/io/package.ts';
import { applicationMenu } from '../../src/main/desktop/menu.ts';
import { servePage } from '../../src/main/desktop/page.ts';
import { LabWindow } from '../../src/main/desktop/window.ts';
import { scratchFolder } from '../support/scratch.ts';
import { stubLab } from './stub-lab.ts';

const desk = vi.hoisted(() => ({
  windows: [],
  userData: '',
  workArea: {},
  handlers: {} as Record<string, CallableFunction>,
}));

vi.mock('electron', () => ({
  app: { getPath: () => desk.userData },
  screen: { getDisplayMatching: () => desk },
  nativeTheme: {},
  Menu: { buildFromTemplate: (template) => template },
  dialog: { showOpenDialog: async () => ({ filePaths: ['/data/my runs.jsonl'] }) },
  net: { fetch: (url) => url },
  protocol: { handle: (scheme, handler) => (desk.handlers[scheme] = handler) },
  BrowserWindow: class extends EventEmitter {
    webContents = Object.assign(new EventEmitter(), {
      mainFrame: {},
      ipc: Object.assign(new EventEmitter(), { handle: (name, handler) => (desk.handlers[name] = handler) }),
      setWindowOpenHandler: (handler) => (desk.handlers.open = handler),
      isDestroyed: () => false,
      send: vi.fn(),
    });
    loadURL = vi.fn();
    show = vi.fn();
    focus = vi.fn();
    maximize = vi.fn();
    isMinimized = () => false;
    isMaximized = () => true;
    getNormalBounds = () => ({ x: 2000, y: 50, width: 1000, height: 700 });
    constructor(readonly options) {
      super();
      desk.windows.push(this);
    }
  },
}));

beforeEach(() => {
  Object.assign(desk, {
    windows: [],
    userData: scratchFolder(),
    workArea: { x: 1920, y: 0, width: 1920, height: 1080 },
  });
});

async function opened() {
  const window = new LabWindow(stubLab().lab);
  await window.show();
  return { window, native: desk.windows.at(-1) };
}

test('the page is sandboxed, cannot leave, and is heard only from its top frame', async () => {
  const { options, webContents: contents } = (await opened()).native;
  expect(options.webPreferences).toMatchObject({ contextIsolation: true, sandbox: true, nodeIntegration: false });
  const navigation = { preventDefault: vi.fn() };
  contents.emit('will-navigate', navigation);
  expect([navigation.preventDefault.mock.calls.length, desk.handlers.open()]).toEqual([1, { action: 'deny' }]);

  const [top, inner] = [contents.mainFrame, {}].map((senderFrame) => ({ sender: contents, senderFrame }));
  for (const [i, event] of Object.entries({ inner, top })) {
    contents.ipc.emit(DESKTOP_CHANNEL, event, JSON.stringify({ t: 'q', i, m: 'listRuns', a: [] }));
  }
  await vi.waitUntil(() => contents.send.mock.calls.length > 0);
  expect(contents.send.mock.calls.map(([, message]) => JSON.parse(message).i)).toEqual(['top']);
  expect(await desk.handlers[CHOOSE_CHANNEL](inner, 'file')).toBeUndefined();
});

test("the page's scheme serves only the page's files", () => {
  servePage();
  const answer = (path: string) => desk.handlers.multi2({ url: `multi2://lab/${path}` });
  const page = pathToFileURL(packagePath('out', 'renderer')).href;
  expect(['index.html', '../../package.json', '..%2f..%2fpackage.json'].map(answer)).toEqual(
    ['index.html', 'package.json', '..%252f..%252fpackage.json'].map((name) => `${page}/${name}`),
  );
  expect(answer('/etc/hostname')).toMatchObject({ status: 404 });
});

test('the window opens where it was, unless that display has gone', async () => {
  const { window, native } = await opened();
  for (const event of ['close', 'closed']) native.emit(event);
  await window.show();
  expect(desk.windows[1].options).toMatchObject(native.getNormalBounds());
  expect(desk.windows[1].maximize).toHaveBeenCalled();
  desk.workArea = { x: 0, y: 0, width: 1366, height: 600 };
  const { x, width, height } = (await opened()).native.options;
  expect([x, width, height]).toEqual([undefined, 1000, 600]);
});

test('the menus have distinct shortcuts, and lead a chosen file to its screen', async () => {
  const { window, native } = await opened();
  const items = (applicationMenu(window) as unknown as { submenu? }[]).flatMap(({ submenu }) => submenu ?? []);
  const shortcuts = items.flatMap(({ accelerator }) => accelerator ?? []);
  expect(new Set(shortcuts).size).toBe(shortcuts.length);
  items.find(({ label }) => label === 'Import Dataset File…').click();
  await vi.waitFor(() =>
    expect(native.webContents.send).toHaveBeenCalledWith(NAVIGATE_CHANNEL, '#/datasets?import=%2Fdata%2Fmy+runs.jsonl'),
  );
  expect(desk.windows).toHaveLength(1);
});

import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { PathKind } from '../../contract/channel.ts';
import { link, SECTIONS, type Section } from '../../contract/routes.ts';
import type { LabWindow } from './window.ts';

export function applicationMenu(window: LabWindow): Menu {
  const mac = process.platform === 'darwin';
  const goTo = (label: string, accelerator: string, hash: string): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => void window.show(hash),
  });
  const open = (
    label: string,
    accelerator: string,
    kind: PathKind,
    linkTo: (path: string) => string,
  ): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => void window.choosePath(kind).then((path) => (path ? window.show(linkTo(path)) : undefined)),
  });
  const importing = (path: string): string => link('datasets', { import: path });

  return Menu.buildFromTemplate([
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        goTo('New Experiment', 'CmdOrCtrl+N', link('new')),
        goTo('New Grid', 'CmdOrCtrl+Shift+N', link('study')),
        open('Open Experiment…', 'CmdOrCtrl+O', 'file', (file) => link('new', { file })),
        { type: 'separator' },
        open('Import Dataset File…', 'CmdOrCtrl+I', 'file', importing),
        open('Import Dataset Folder…', 'CmdOrCtrl+Shift+O', 'folder', importing),
        { type: 'separator' },
        goTo('Settings', 'CmdOrCtrl+,', link('settings')),
        { role: mac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    {
      label: '&Go',
      submenu: [
        { label: 'Back', accelerator: mac ? 'Cmd+[' : 'Alt+Left', click: () => window.goBack() },
        { type: 'separator' },
        ...Object.entries(SECTIONS).map(([section, label], index) =>
          goTo(label, `CmdOrCtrl+${index + 1}`, link(section as Section)),
        ),
      ],
    },
    { role: 'windowMenu' },
  ]);
}

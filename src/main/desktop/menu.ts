import { Menu, type MenuItemConstructorOptions } from 'electron';

export function applicationMenu(): Menu {
  const roles: MenuItemConstructorOptions['role'][] = [
    process.platform === 'darwin' ? 'appMenu' : 'fileMenu',
    'editMenu',
    'viewMenu',
    'windowMenu',
  ];
  return Menu.buildFromTemplate(roles.map((role) => ({ role })));
}

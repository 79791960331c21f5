import { app, BrowserWindow, dialog, Menu, session } from 'electron';
import { messageOf } from '../../contract/errors.ts';
import { openLab } from '../lab.ts';
import { applicationMenu } from './menu.ts';
import { openWindow } from './window.ts';

async function start(): Promise<void> {
  const [lab] = await Promise.all([openLab(), app.whenReady()]);
  // The page needs no camera, location or the like.
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  Menu.setApplicationMenu(applicationMenu());
  app.on('window-all-closed', () => void lab.close().finally(() => app.quit()));
  await openWindow(lab);
}

function raiseWindow(): void {
  for (const window of BrowserWindow.getAllWindows()) {
    if (window.isMinimized()) window.restore();
    window.focus();
  }
}

if (app.requestSingleInstanceLock()) {
  app.on('second-instance', raiseWindow);
  // No top-level await: Electron becomes ready only once this module has finished loading.
  start().catch((error: unknown) => {
    dialog.showErrorBox('Multi² Lab could not start', messageOf(error));
    app.exit(1);
  });
} else {
  app.quit();
}

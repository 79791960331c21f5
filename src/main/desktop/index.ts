import { app, dialog, Menu, Notification, powerSaveBlocker, session } from 'electron';
import { messageOf } from '../../contract/errors.ts';
import { runLink } from '../../contract/routes.ts';
import { openLab } from '../lab.ts';
import { attendRuns } from './attendant.ts';
import { applicationMenu } from './menu.ts';
import { registerPageScheme, servePage } from './page.ts';
import { LabWindow } from './window.ts';

async function start(): Promise<void> {
  const [lab] = await Promise.all([openLab(), app.whenReady()]);
  // The page needs no camera, location or the like. It only copies commands.
  const allows = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_contents, permission, grant) => grant(allows(permission)));
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => allows(permission));
  servePage();

  const window = new LabWindow(lab);
  Menu.setApplicationMenu(applicationMenu(window));
  app.on('second-instance', () => window.show());
  app.on('activate', () => window.show());
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  app.on('will-quit', () => void lab.close());

  let blocker: number | undefined;
  // A notification that nothing holds is collected, and its click is then lost.
  const shown = new Set<Notification>();
  attendRuns(lab, {
    setProgress: (share) => window.setProgress(share),
    keepAwake(wanted) {
      if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
      else if (blocker !== undefined) blocker = void powerSaveBlocker.stop(blocker);
    },
    notify(runId, title, body) {
      const notification = new Notification({ title, body });
      notification.on('click', () => window.show(runLink(runId))).on('close', () => shown.delete(notification));
      shown.add(notification);
      notification.show();
    },
  });
  await window.show();
}

if (app.requestSingleInstanceLock()) {
  registerPageScheme();
  // Windows shows notifications only for an app with an id.
  if (process.platform === 'win32') app.setAppUserModelId('lab.multi2.desktop');
  // No top-level await: Electron becomes ready only once this module has finished loading.
  start().catch((error: unknown) => {
    dialog.showErrorBox('Multi² Lab could not start', messageOf(error));
    app.exit(1);
  });
} else {
  app.quit();
}

// `npm start` opens the app, or serves it where no window can open. With arguments it is the command line.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ELECTRON_PACKAGE, hasDisplay, installedElectron } from './electron.js';
import { ROOT, setUp } from './setup.js';

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

/** Shows the desktop app until it is closed. Returns the reason if it cannot. */
function openWindow() {
  if (!hasDisplay()) return 'There is no display';
  if (!installedElectron()) {
    console.error('Downloading Electron…');
    spawnSync(process.execPath, [join(ELECTRON_PACKAGE, 'install.js')], { timeout: DOWNLOAD_TIMEOUT_MS });
  }
  const electron = installedElectron();
  if (!electron) return 'The Electron binary could not be downloaded (`npx install-electron` shows why)';
  // An editor's terminal may set ELECTRON_RUN_AS_NODE, under which Electron opens no window.
  const env = { ...process.env, MULTI2_NODE: process.execPath, ELECTRON_RUN_AS_NODE: undefined };
  const { status, signal, error } = spawnSync(electron, [ROOT], { stdio: 'inherit', env });
  if (status === 0 || signal === 'SIGINT' || signal === 'SIGTERM') return undefined;
  return `Electron failed (${error?.message ?? signal ?? `exit code ${status}`})`;
}

setUp();
// npm moves to the checkout, but paths in the arguments are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) {
  const obstacle = openWindow();
  if (obstacle === undefined) process.exit(0);
  console.error(`${obstacle}, so the lab is served to your browser instead.`);
  process.argv.push('serve');
}
await import('../out/main/cli.js');

import { join } from 'node:path';
import { _electron, expect } from '@playwright/test';
import { hasDisplay, installedElectron } from '../../scripts/electron.js';
import { ROOT } from '../../scripts/setup.js';
import { firstRun } from './first-run.ts';
import { skipBecause, test, watchFaults } from './harness.ts';

function obstacle() {
  if (!installedElectron()) return 'no Electron binary. `npx install-electron` fetches it.';
  return hasDisplay() ? undefined : 'no display for Electron. `xvfb-run npm test` gives it one.';
}

skipBecause(obstacle());

test('a first run, in the desktop app', async ({ workspace: shared }) => {
  const workspace = { ...shared, MULTI2_HOME: join(shared.MULTI2_HOME, 'desktop') };
  const app = await _electron.launch({
    executablePath: installedElectron(),
    // A profile of its own, or an open lab would hold the single-instance lock.
    args: [ROOT, `--user-data-dir=${join(workspace.MULTI2_HOME, 'electron')}`],
    env: { ...workspace, MULTI2_NODE: process.execPath },
  });
  try {
    const page = await app.firstWindow();
    const faults = watchFaults(page);
    await firstRun(page);
    expect(await page.evaluate(() => ['require', 'process'].filter((name) => name in window))).toEqual([]);
    expect(faults).toEqual([]);
  } finally {
    await app.close();
  }
});

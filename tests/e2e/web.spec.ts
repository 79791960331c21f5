import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ROOT } from '../../scripts/setup.js';
import { firstRun } from './first-run.ts';
import { test, useChromium } from './harness.ts';

useChromium();

test('a first run, in a browser', async ({ page, workspace }) => {
  const host = spawn(process.execPath, ['out/main/cli.js', 'serve', '--port', '0', '--json'], {
    cwd: ROOT,
    env: workspace,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [line] = await once(createInterface(host.stdout), 'line');
    await page.goto(JSON.parse(line).url);
    await firstRun(page);
  } finally {
    host.kill();
  }
});

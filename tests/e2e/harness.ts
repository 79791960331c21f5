import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import AxeBuilder from '@axe-core/playwright';
import { test as base, chromium, expect, type Page } from '@playwright/test';
import { ROOT } from '../../scripts/setup.js';
import { isLive, type RunSummary } from '../../src/contract/run.ts';

export function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.MULTI2_CHROMIUM || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

/** Reporters keep a skip's reason to themselves, so it is printed too. */
export function skipBecause(reason: string | undefined) {
  if (reason && process.env.TEST_WORKER_INDEX === undefined) console.warn(`Skipped: ${reason}`);
  base.skip(Boolean(reason), reason);
}

export function useChromium() {
  const executablePath = findChromium();
  skipBecause(executablePath ? undefined : 'no Chromium. Put one on PATH, or name it in MULTI2_CHROMIUM.');
  base.use({ launchOptions: { executablePath, args: ['--disable-gpu', '--disable-quic'] } });
}

/** Collects uncaught errors, and whatever the content security policy blocks. */
export function watchFaults(page: Page) {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  return faults;
}

/** The web host, as `multi2 serve` starts it. */
export async function serve(env: NodeJS.ProcessEnv) {
  const host = spawn(process.execPath, [join(ROOT, 'out/main/cli.js'), 'serve', '--port', '0', '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(host, 'exit');
  const [line] = await once(createInterface(host.stdout), 'line');
  return { url: JSON.parse(line).url as string, pid: host.pid!, close: () => (host.kill(), exited) };
}

export async function expectAccessible(page: Page) {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await expect(page.getByText(/^Loading/)).toHaveCount(0);
  // Legacy mode runs in the page alone, which is all that the desktop app offers.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))).toEqual([]);
}

export const test = base.extend<object, { workspace: Record<string, string> }>({
  /** The environment of a lab whose workspace starts empty. The tests of one file share it. */
  workspace: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const home = mkdtempSync(join(tmpdir(), 'multi2-e2e-'));
      const env = { ...process.env, MULTI2_HOME: home };
      await use(env);
      // Runs outlive their host, so a test that failed may have left one going.
      const multi2 = (...args: string[]) =>
        execFileSync(process.execPath, [join(ROOT, 'out/main/cli.js'), ...args], { env, encoding: 'utf8' });
      const runs: RunSummary[] = JSON.parse(multi2('runs', '--json'));
      for (const run of runs.filter(({ state }) => isLive(state))) multi2('stop', run.id);
      rmSync(home, { recursive: true, maxRetries: 5 });
    },
    { scope: 'worker' },
  ],
  page: async ({ page }, use) => {
    const faults = watchFaults(page);
    await use(page);
    expect(faults).toEqual([]);
  },
});

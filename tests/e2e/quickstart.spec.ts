import { expect } from '@playwright/test';
import { firstRun } from './first-run.ts';
import { serve, skipBecause, test, useChromium } from './harness.ts';

const home = process.env.MULTI2_TEST_QUICKSTART;
const HOURS = 3 * 3600_000;

useChromium();
skipBecause(home ? undefined : 'the real quickstart. MULTI2_TEST_QUICKSTART names an empty workspace to run it in.');

test('first launch to a finished quickstart', async ({ page }) => {
  test.setTimeout(HOURS);
  const host = await serve({ ...process.env, MULTI2_HOME: home });
  try {
    await page.goto(host.url);
    await firstRun(page, 'quickstart', { timeout: HOURS });
    await expect(page.getByRole('row', { name: 'quickstart' })).toContainText('n = 100');
  } finally {
    await host.close();
  }
});

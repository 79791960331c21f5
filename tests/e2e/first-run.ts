import { expect, type Page } from '@playwright/test';

export const RUN_TIMEOUT = { timeout: 240_000 };

export const goTo = (page: Page, screen: string) =>
  page.getByRole('navigation', { name: 'Lab' }).getByRole('link', { name: screen, exact: true }).click();

export async function expectFinished(page: Page, timeout = RUN_TIMEOUT) {
  const state = page
    .getByRole('main')
    .locator('header')
    .getByText(/^(Finished|Failed|Interrupted)$/)
    .first();
  await expect(state).toBeVisible(timeout);
  await expect(state).toHaveText('Finished');
}

/** From first launch to a finished run's result, curves and episodes, by clicks alone. */
export async function firstRun(page: Page, preset = 'smoke', timeout = RUN_TIMEOUT) {
  const main = page.getByRole('main');
  await expect(main.getByRole('heading', { name: 'Train your first agent' })).toBeVisible();
  await main.getByRole('button', { name: `Start ${preset}`, exact: true }).click();
  await expectFinished(page, timeout);
  await expect(main.getByRole('alert')).toHaveText([]);
  await expect(main.getByRole('progressbar', { name: 'Online RL' })).toHaveAttribute('aria-valuenow', '100');

  const results = main.getByRole('region', { name: 'Results' });
  for (const agent of ['Warm-up', 'Offline RL', 'Online RL']) {
    await expect(results.getByRole('row', { name: `${agent} OOD` })).toContainText(/\d\.\d\s*\[\d+\.\d, \d+\.\d\]/);
  }

  await expect(main.getByRole('figure', { name: 'Performance on validation tasks' })).toContainText(/\d at \d/);
  await expect(main.getByRole('figure', { name: 'KL from the reference policy' })).toBeVisible();
  await main.getByRole('button', { name: 'Planner SFT' }).click();
  const loss = main.getByRole('figure', { name: 'Loss', exact: true });
  await expect.poll(() => loss.locator('canvas').evaluate(countColouredPixels)).toBeGreaterThan(100);
  await loss.locator('.u-over').hover({ position: { x: 1, y: 20 } });
  await expect(loss).toContainText(/\d at 1$/, { useInnerText: true });

  await results.getByRole('link', { name: 'episodes of Online RL on OOD' }).click();
  await expect(main.getByRole('listbox').getByRole('option').first()).toContainText('Online RL · OOD');
  const episode = main.getByRole('article', { name: 'Episode' });
  await expect(episode).toContainText('Crafting commands');
  await expect(episode.getByRole('group', { name: 'Sub-goal 1', exact: true })).toBeVisible();

  await main.getByRole('link', { name: 'Settings' }).click();
  await expect(main.getByRole('row', { name: /^model / })).toContainText(preset === 'smoke' ? 'tiny' : 'SmolLM2');
  await goTo(page, 'Home');
  await expect(main.getByRole('row', { name: preset })).toContainText('Finished');
}

/** Axes and their labels are grey, so what has colour is the curve. */
function countColouredPixels(canvas: HTMLCanvasElement) {
  const pixels = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  let count = 0;
  for (let red = 0; red < pixels.length; red += 4) {
    if (pixels[red + 3] > 128 && Math.abs(pixels[red] - pixels[red + 1]) > 40) count += 1;
  }
  return count;
}

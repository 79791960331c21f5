import { expect, type Page } from '@playwright/test';

const RUN_TIMEOUT = { timeout: 240_000 };

/** From first launch to a finished run's result, curves and episodes, by clicks alone. */
export async function firstRun(page: Page) {
  const main = page.getByRole('main');
  await expect(main.getByRole('button', { name: 'Start quickstart' })).toBeVisible();
  await main.getByRole('button', { name: 'Start smoke', exact: true }).click();

  await main.getByRole('button', { name: 'Stop' }).click();
  await main.getByRole('button', { name: 'Resume' }).click(RUN_TIMEOUT);
  await expect(main.getByText(/^(Finished|Failed|Interrupted)$/)).toBeVisible(RUN_TIMEOUT);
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
  await expect(episode.getByRole('region', { name: 'Sub-goal 1', exact: true })).toBeVisible();

  await main.getByRole('link', { name: 'Settings' }).click();
  await expect(main.getByRole('row', { name: /^model / })).toContainText('tiny');
  await page.getByRole('link', { name: 'Home' }).click();
  await expect(main.getByRole('row', { name: 'smoke' })).toContainText('Finished');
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

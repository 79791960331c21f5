// What people come for, by clicks alone, against the real service and real runs of the tiny model.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, type Locator, type Page } from '@playwright/test';
import { parse } from 'yaml';
import { ROOT } from '../../scripts/setup.js';
import { SECTIONS } from '../../src/contract/routes.ts';
import { expectFinished, firstRun, goTo, RUN_TIMEOUT } from './first-run.ts';
import { expectAccessible, serve, test, useChromium } from './harness.ts';

useChromium();
test.describe.configure({ mode: 'serial' });

let host: Awaited<ReturnType<typeof serve>>;
test.beforeAll(async ({ workspace }) => void (host = await serve({ ...workspace, HF_HUB_OFFLINE: '1' })));
test.afterAll(() => host.close());
test.beforeEach(({ page }) => page.goto(host.url));

const button = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('button', { name, exact: true });
const anchor = (page: Page, name: string | RegExp) => page.getByRole('main').getByRole('link', { name, exact: true });

async function setSetting(page: Page, path: string, label: string, value: string) {
  await page.getByLabel('Find a setting').fill(path);
  await page.getByRole('textbox', { name: label, exact: true }).fill(value);
  await page.keyboard.press('Enter');
}

async function saved(page: Page, control: Locator) {
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'latin1') };
}

const MARKED_UP = 'get 1 <img src=x onerror=alert(1)>';
const conversation = (id: number) => ({
  id: `textcraft_${id}`,
  messages: [
    { role: 'user', content: 'Crafting commands:\ncraft 4 oak planks using 1 oak logs\n\nGoal: craft oak planks.' },
    ...[
      ...(id === 7 ? [[MARKED_UP, 'Could not find that']] : []),
      ['get 1 oak logs', 'Got 1 oak logs'],
      ['craft 4 oak planks using 1 oak logs', 'Crafted 4 minecraft:oak_planks'],
    ].flatMap(([command, reply]) => [
      { role: 'assistant', content: `Action: ${command}` },
      { role: 'user', content: `Observation: ${reply}` },
    ]),
  ],
});

test('first launch offers the example, to explore and to remove', async ({ page }) => {
  await button(page, 'Open the example').click();
  await expect(page.getByRole('status')).toContainText("the lab's example");
  await expectAccessible(page);
  await page
    .getByRole('row', { name: /^Multi²/ })
    .getByRole('link', { name: 'seed 0' })
    .click();
  await expect(page.getByRole('figure', { name: 'Performance on validation tasks' })).toContainText(/\d at \d/);
  await anchor(page, 'Read a few episodes of Online RL on ID').click();
  await expect(page.getByRole('group', { name: 'Sub-goal 1', exact: true })).toBeVisible();

  await goTo(page, 'Home');
  await button(page, 'Open the example').click();
  await button(page, 'Remove').click();
  await expect(page.getByText('No grids yet')).toBeVisible();
});

test('first launch to a finished run', async ({ page }) => {
  await expect(button(page, 'Start quickstart')).toBeVisible();
  await expectAccessible(page);
  await firstRun(page);
});

test("import a dataset, inspect a row's loss mask and train on it", async ({ page }) => {
  await goTo(page, 'Datasets');
  await button(page, 'Import').click();
  const dialog = page.getByRole('dialog');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(dialog, 'Choose a file: Source').click(),
  ]);
  const lines = Array.from({ length: 30 }, (_, id) => JSON.stringify(conversation(id)));
  await chooser.setFiles({ name: 'my planks.jsonl', mimeType: 'text/plain', buffer: Buffer.from(lines.join('\r\n')) });
  await expect(dialog.getByRole('textbox', { name: 'Source' })).toHaveValue(/my planks\.jsonl$/);
  await expectAccessible(page);
  await button(dialog, 'Import').click();

  await expect(page.getByRole('heading', { name: 'my-planks' })).toBeVisible();
  await page.getByLabel('Search all text').fill('ONERROR');
  await expect(page.getByRole('status').filter({ hasText: 'episodes' })).toHaveText('1 of 30 episodes');
  const episode = page.getByRole('article', { name: 'Episode' });
  await expect(episode).toContainText(MARKED_UP);
  await expect(episode.locator('img')).toHaveCount(0);
  await button(page, 'Tokens and loss mask').click();
  await page.getByLabel('Tokenizer').fill('tiny');
  await page.keyboard.press('Enter');
  const row = episode.getByRole('group', { name: /^Executor/ }).last();
  await expect
    .poll(async () => (await row.locator('mark').allTextContents()).join(''))
    .toMatch(/^craft 4 oak planks using 1 oak logs; True/);
  await expect(row).toContainText('Carry out the sub-goal');
  await expectAccessible(page);
  await anchor(page, 'Summary').click();
  await expect(page.getByRole('figure', { name: 'Steps an episode' }).getByLabel('2: 29 episodes')).toBeVisible();
  await expectAccessible(page);

  await anchor(page, 'Train on it').click();
  await page.getByLabel('Preset').selectOption('smoke');
  await expect(page.getByRole('complementary')).toContainText(/multi2 run smoke .*--set data\.dataset=my-planks/);
  await setSetting(page, 'lora.rank', 'Rank', 'many');
  await expect(page.getByRole('alert')).toContainText("lora.rank cannot be 'many'");
  await button(page, 'Reset lora.rank').click();
  await setSetting(page, 'evaluation.tasks', 'Tasks', '2');
  await expect(page.getByRole('group', { name: 'Estimate' })).toContainText(/About \d+ min.*\d+ MB.*1 earlier run/s);
  await expectAccessible(page);
  await button(page, 'Start').click();
  await expectFinished(page);
  await anchor(page, 'Settings').click();
  await expect(page.getByRole('row', { name: /^data\.dataset/ })).toContainText('my-planks');
});

test('build a two-seed grid, and export its LaTeX table and PDF figure', async ({ page }) => {
  await goTo(page, 'Grids');
  await anchor(page, 'New grid').click();
  for (const name of ['quickstart', 'smoke', '2']) await page.getByRole('checkbox', { name, exact: true }).click();
  await expect(page.getByRole('heading', { name: '2 cells' })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Start').click();
  await expectFinished(page);
  await expect(page.getByRole('table', { name: 'Cells' })).toContainText(/OOD.*2 seeds, n = 8/s);
  await expectAccessible(page);

  await anchor(page, 'Report').click();
  const table = await saved(page, button(page, 'LaTeX'));
  expect(table).toEqual({ name: 'main.tex', text: expect.stringMatching(/\\toprule.*TextCraft.*\\bottomrule/s) });
  await expectAccessible(page);
  await page.getByRole('option', { name: /Learning curve/ }).click();
  await expect
    .poll(() =>
      page.getByRole('img', { name: /Learning curve/ }).evaluate((image: HTMLImageElement) => image.naturalWidth),
    )
    .toBe(975);
  expect(await saved(page, button(page, 'PDF'))).toEqual({
    name: 'learning-curve-textcraft.pdf',
    text: expect.stringMatching(/^%PDF.*FontFile2/s),
  });
  await button(page, 'Save').click();
  await button(page.getByRole('dialog'), 'Save').click();
  await expect(page.getByLabel('Saved')).toHaveValue('study');
});

test('compare two agents on one task, and two runs', async ({ page }) => {
  await goTo(page, 'Episodes');
  await page.getByRole('listbox', { name: 'Tasks' }).getByRole('option').nth(1).click();
  const [a, b] = ['A: Warm-up', 'B: Online RL'].map((name) => page.getByRole('article', { name }));
  const tasks = () => Promise.all([a, b].map((side) => side.locator('details pre').first().textContent()));
  await expect.poll(async () => new Set(await tasks()).size).toBe(1);
  await button(b, "Show each step's advantage").click();
  await expect(b.getByText(/^advantage [-+]?\d/)).toHaveCount(await b.getByRole('listitem').count());
  await expectAccessible(page);

  await goTo(page, 'Runs');
  await page.getByLabel('Select all').check();
  await expectAccessible(page);
  await anchor(page, 'Compare').click();
  await expect(page.getByRole('rowheader')).toHaveText([
    /Performance/,
    /subgoals/,
    /dataset/,
    /evaluation.tasks/,
    /seed/,
  ]);
  await expect(page.getByText('mean of 2 runs')).toBeVisible();
  await expectAccessible(page);
});

test('play a task by hand, then hand a sub-goal to an executor', async ({ page }) => {
  await goTo(page, 'Playground');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'From a file').click()]);
  await chooser.setFiles({
    name: 'planks.txt',
    mimeType: 'text/plain',
    buffer: Buffer.from(conversation(0).messages[0].content),
  });
  const game = page.getByRole('article', { name: 'Game' });
  for (const [step, command] of ['dance', 'get 1 oak logs', 'craft 4 oak planks using 1 oak logs'].entries()) {
    await game.getByLabel('Command').fill(command);
    await button(game, 'Send').click();
    await expect(game.getByRole('listitem')).toHaveCount(step + 1);
  }
  await expect(game.getByRole('listitem')).toContainText([/Invalid/, /Got 1 oak logs/, /Crafted 4/]);
  await expect(game.locator('header').first()).toContainText(/Score 100\s*Solved/);

  await page.getByLabel('Agent').selectOption({ index: 1 });
  await button(page, 'Play').click();
  await button(game, 'Type a sub-goal').click();
  await game.getByRole('textbox', { name: 'Sub-goal' }).fill('A. 1 stick: get');
  await button(game, 'Send').click();
  await expect(game.getByRole('heading', { name: 'A. 1 stick: get' })).toBeVisible();
  await button(game, "Agent's next move").click();
  await expect(game.getByRole('group', { name: 'Sub-goal 1' }).getByRole('listitem')).toHaveCount(1);
  await expectAccessible(page);
  await button(game, 'Play to the end').click();
  await expect(game).toContainText('The episode is over');
});

test('stop a run, restart the lab and resume it', async ({ page, workspace }) => {
  await anchor(page, 'Adjust smoke').click();
  await setSetting(page, 'planner.updates', 'Updates', '150');
  await button(page, 'Start').click();
  await expect(page.getByRole('figure', { name: 'Loss', exact: true })).toBeVisible(RUN_TIMEOUT);
  await button(page, 'Stop').click();
  await expect(page.getByText('The run is stopped')).toBeVisible(RUN_TIMEOUT);
  await expectAccessible(page);

  await host.close();
  host = await serve(workspace);
  await page.goto(host.url);
  await page.getByRole('row', { name: 'Stopped' }).getByRole('link').click();
  await button(page, 'Resume').click();
  await expectFinished(page);
  await button(page, 'Planner SFT').click();
  await expect(page.getByRole('figure', { name: 'Loss', exact: true })).toContainText('at 150');

  await button(page, 'Evaluate…').click();
  await page.getByRole('dialog').getByLabel('Checkpoint').selectOption('best');
  await button(page.getByRole('dialog'), 'Evaluate').click();
  await expect(page.getByRole('row', { name: 'Online RL best' })).toBeVisible(RUN_TIMEOUT);
  await expectFinished(page);
  await expectAccessible(page);
});

test('a run is tagged, deleted and brought back, and the command line shows live', async ({ page, workspace }) => {
  await goTo(page, 'Runs');
  await page.getByRole('checkbox', { name: /Select my-planks/ }).check();
  await button(page, 'Tag').click();
  await page.getByRole('dialog').getByRole('textbox').fill('keep, <b>');
  await page.keyboard.press('Enter');
  const row = page.getByRole('row', { name: /my-planks.*keep.*<b>/ });
  await expect(row).toBeVisible();
  await button(page, 'Delete').click();
  await expect(row).toHaveCount(0);
  await button(page, 'Undo').click();
  const id = (await row.getByRole('link').getAttribute('href'))!.split('=')[1];
  await promisify(execFile)(process.execPath, [join(ROOT, 'out/main/cli.js'), 'tag', id, 'from-afar'], {
    env: workspace,
  });
  await expect(page.getByRole('row', { name: /my-planks.*from-afar/ })).toBeVisible();
});

test('a dropped grid opens in the form, is changed there, and is saved as a file again', async ({ page }) => {
  await expect(page.getByRole('heading', { name: 'Home' })).toBeVisible();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['\uFEFFgrid:\r\n  benchmarks: [smoke]\r\n  variants: [single]\r\n'], 'mine.yaml'));
    return transfer;
  });
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('checkbox', { name: 'Single' })).toBeChecked();

  const dialog = page.getByRole('dialog');
  await button(page, 'Your own variant').click();
  await dialog.getByLabel('Name').fill('Strong anchor');
  await dialog.getByLabel('Change a setting').selectOption('offline.lambda');
  await dialog.getByLabel('Lambda', { exact: true }).fill('20');
  await button(dialog, 'Add').click();
  await button(page, 'Vary a setting').click();
  await dialog.getByLabel('Values').fill('2, 8');
  await button(dialog, 'Add').click();
  await goTo(page, 'Runs');
  await page.goBack();
  await expect(page.getByRole('heading', { name: '4 cells' })).toBeVisible();
  const { name, text } = await saved(page, button(page, 'Save the file'));
  expect([name, parse(text).grid]).toEqual([
    'mine.yaml',
    {
      benchmarks: ['smoke'],
      variants: ['single', { name: 'Strong anchor', method: 'multi2', set: { 'offline.lambda': 20 } }],
      settings: { 'lora.rank': [2, 8] },
    },
  ]);
});

test('every screen is accessible in the dark too', async ({ page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  for (const [section, title] of Object.entries(SECTIONS)) {
    await goTo(page, title);
    await expect(page.getByRole('heading', { level: 1 }), section).toHaveText(title);
    await expectAccessible(page);
  }
});

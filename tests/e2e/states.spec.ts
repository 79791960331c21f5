import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect } from '@playwright/test';
import { ROOT } from '../../scripts/setup.js';
import { serveLab, type WebHost } from '../../src/main/web/index.ts';
import { MARKUP, stubLab } from '../interface/stub-lab.ts';
import { test, useChromium } from './harness.ts';

useChromium();

let stub: ReturnType<typeof stubLab>;
let host: WebHost;

test.beforeEach(async () => {
  stub = stubLab();
  host = await serveLab(stub.lab, { port: 0, folder: join(ROOT, 'out/renderer') });
});
test.afterEach(() => host.close());

/** Forwards another local port to the host, as `ssh -L` does. */
async function openTunnel() {
  const sockets: Socket[] = [];
  let up = true;
  const server = createServer((socket) => {
    sockets.push(socket);
    if (up) pipeline(socket, connect(Number(new URL(host.url).port), '127.0.0.1'), socket, () => socket.destroy());
    else socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = Object.assign(new URL(host.url), { port: (server.address() as AddressInfo).port }).href;
  const setUp = (value: boolean) => {
    up = value;
    if (!up) for (const socket of sockets) socket.destroy();
  };
  return { url, setUp };
}

test('the page says when its tunnel is down, and catches up when it is back', async ({ page }) => {
  const tunnel = await openTunnel();
  await page.goto(tunnel.url);
  const row = page.getByRole('row', { name: 'first' });
  await expect(row).toContainText('Failed');

  tunnel.setUp(false);
  await expect(page.getByRole('alert')).toContainText('The lab is unreachable');
  await expect(row).toBeVisible();
  stub.run.state = 'finished';
  tunnel.setUp(true);
  await expect(row).toContainText('Finished');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('the token is needed once, and leaves the address bar', async ({ page }) => {
  await page.goto(new URL(host.url).origin);
  await expect(page.getByRole('alert')).toContainText('no valid token');
  await page.goto(host.url);
  await expect(page).not.toHaveURL(/token/);
  await page.reload();
  await expect(page.getByRole('row', { name: 'first' })).toBeVisible();
});

test('a refused start, a failed run and a missing run each give their cause', async ({ page }) => {
  await page.goto(host.url);
  await page.getByRole('button', { name: 'Start quickstart' }).click();
  await expect(page.getByRole('alert')).toContainText('The model is gated.');
  await page.getByRole('button', { name: 'Dismiss' }).click();

  await page.getByRole('main').getByRole('link', { name: 'first' }).click();
  await expect(page.getByRole('alert')).toContainText(`The disk is full. ${MARKUP}`);
  await page.getByRole('alert').getByRole('link', { name: 'log' }).click();
  await expect(page.getByRole('log')).toHaveText(MARKUP);

  await page.goto(`${host.url}#/run?id=gone`);
  await expect(page.getByRole('alert')).toContainText('There is no run gone.');
});

test("an episode shows a model's markup as text, and names each kind of step", async ({ page }) => {
  await page.goto(`${host.url}#/run?id=run-1&tab=episodes`);
  const episode = page.getByRole('article', { name: 'Episode' });
  await expect(episode.getByText(MARKUP)).toHaveCount(5);
  await expect(episode.locator('img, b')).toHaveCount(0);
  await expect(episode.getByRole('listitem')).toContainText([/Valid/, /Invalid/, /Looping/]);
});

test('episodes are filtered by agent, split and outcome, and read by keyboard', async ({ page }) => {
  await page.goto(`${host.url}#/run?id=run-1&tab=episodes`);
  const listed = page.getByRole('listbox').getByRole('option');
  await page.getByLabel('Agent', { exact: true }).selectOption('Online RL');
  await expect(listed).toHaveText([/bowl/, /boat/]);
  await page.getByRole('listbox').press('ArrowDown');
  await expect(page.getByRole('article')).toContainText('Craft a boat');

  await page.getByLabel('Split').selectOption('OOD');
  await expect(listed).toHaveText([/bowl/]);
  await page.getByLabel('Outcome').selectOption('Not solved');
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await expect(listed).toHaveCount(3);
});

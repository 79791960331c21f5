// Times the screens in Chromium over a large made-up workspace, while a real run trains in it.
// Usage: npm run build && npx tsx bench/interface.ts [preset to train] [minutes to watch the memory]
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { METHOD_NAMES } from '../src/contract/methods.ts';
import { link, runLink } from '../src/contract/routes.ts';
import { readEpisodes, writeDataset } from '../src/datasets/store.ts';
import { median } from './median.ts';
import { openLab } from '../src/main/lab.ts';
import { CurveIndex } from '../src/runs/curves.ts';
import { createRunFolder } from '../src/runs/folder.ts';
import { findChromium, serve } from '../tests/e2e/harness.ts';
import { syntheticRun } from '../tests/reports/synthetic.ts';
import { beginAttempt } from '../tests/support/runs.ts';

const [preset = 'quickstart', minutes = '2'] = process.argv.slice(2);
const [RUNS, POINTS, EPISODES, REPEATS] = [1000, 1_000_000, 100_000, 5];
const YESTERDAY = new Date(Date.now() - 86_400_000);
const home = mkdtempSync(join(tmpdir(), 'multi2-bench-'));
const lab = await openLab({ home });
const report = (what: string, milliseconds: number[]): void =>
  console.log(`${what}: ${Math.round(median(milliseconds))} ms (${milliseconds.map(Math.round).join(', ')})`);
const rowAt = (step: number): string =>
  `${JSON.stringify({ stage: 'warmup', step, values: { loss: Math.exp(-step / 3e5) + (step % 97) / 500 } })}\n`;

const folders = Array.from({ length: RUNS }, (_, index) => {
  const settings = { name: `study ${index % 20}`, lora: { rank: 4 << (index % 3) } };
  const run = syntheticRun({ method: METHOD_NAMES[index % METHOD_NAMES.length], seed: index, tasks: 10, settings });
  const folder = createRunFolder(join(home, 'runs'), run.experiment, null);
  appendFileSync(
    folder.evaluations,
    run.evaluations.map((row) => `${JSON.stringify({ ...row, batch: 0 })}\n`).join(''),
  );
  beginAttempt(folder).update({ state: 'finished' });
  utimesSync(folder.attempts, YESTERDAY, YESTERDAY);
  return folder;
});
const [long] = folders;
for (let first = 0; first < POINTS; first += 10_000) {
  appendFileSync(long.metrics, Array.from({ length: 10_000 }, (_, offset) => rowAt(first + offset)).join(''));
}
// As the run's own runner would have done along the way.
let start = performance.now();
new CurveIndex(long).catchUp();
report('Bucketing a million points that have no stored buckets', [performance.now() - start]);

const seedData = await lab.generateDataset({ 'data.episodes': 500 }, {});
const seedEpisodes = [];
for await (const episode of readEpisodes(join(home, 'datasets'), seedData)) seedEpisodes.push(episode);
async function* manyEpisodes() {
  for (let index = 0; index < EPISODES; index++) yield seedEpisodes[index % seedEpisodes.length];
}
await writeDataset({ datasetsFolder: join(home, 'datasets'), name: 'many' }, manyEpisodes(), async () => ({
  ...seedData,
  episodes: EPISODES,
}));
start = performance.now();
await lab.listRuns();
report('Rebuilding the library from 1,000 folders', [performance.now() - start]);

const training = await lab.start({ preset, changes: { 'planner.updates': 1e6 } });
while (!(await lab.curves(training.id, {})).stage) await sleep(500);
const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });

async function timed(page: Page, act: () => Promise<unknown>, selector: string, text = ''): Promise<number> {
  const began = performance.now();
  await act();
  await page.waitForFunction(
    ([selector, text]) =>
      [...document.querySelectorAll(selector)].some((element) => element.textContent?.includes(text)),
    [selector, text],
  );
  return performance.now() - began;
}
const visit = (page: Page, hash: string) => () => page.evaluate((to) => (location.hash = to), hash);

/** The gaps between frames, while a pane scrolls by a fifth of its height in each. */
async function scroll(page: Page, selector: string): Promise<string> {
  const gaps: number[] = await page.evaluate(`(async () => {
    const [pane, gaps] = [document.querySelector(${JSON.stringify(selector)}), []];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 200; ) {
      pane.scrollTop += pane.clientHeight / 5;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b);
  })()`);
  return `a frame each ${gaps[100].toFixed(1)} ms, and ${gaps[190].toFixed(1)} ms at the 95th percentile`;
}

const times: Record<string, number[]> = {};
const note = (what: string, milliseconds: number): unknown => (times[what] ??= []).push(milliseconds);
let [page, host]: [Page?, Awaited<ReturnType<typeof serve>>?] = [];
try {
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await page?.close();
    await host?.close();
    const fresh = (page = await browser.newPage({ viewport: { width: 1280, height: 800 } }));
    // The browser is still closing one window and opening another.
    await sleep(2000);
    const launch = async () =>
      fresh.goto((host = await serve({ ...process.env, MULTI2_HOME: home })).url, { waitUntil: 'commit' });
    note('From starting the lab to Home, with 1,000 runs', await timed(fresh, launch, 'a', 'See all 1,001 runs'));
    await sleep(1000);
    note('Opening the table of runs', await timed(fresh, visit(fresh, link('runs')), 'tbody th'));
    note(
      'Opening a curve of a million points',
      await timed(fresh, visit(fresh, runLink(long.id)), 'figure', 'at 999,999'),
    );
    note(
      'Opening a dataset of 100,000 episodes',
      await timed(fresh, visit(fresh, link('dataset', { id: 'many' })), 'article', 'Goal'),
    );
  }
  const open = page!;
  console.log(`Scrolling the dataset: ${await scroll(open, '[role=listbox]')}`);
  note(
    'Searching the dataset',
    await timed(
      open,
      () => open.getByLabel('Search all text').fill('no such words'),
      '[role=status]',
      '0 of 100,000 episodes',
    ),
  );
  await timed(open, visit(open, link('runs')), 'tbody th');
  console.log(`Scrolling the runs: ${await scroll(open, '.card.scrolls')}`);

  await timed(open, visit(open, runLink(long.id)), 'figure', 'at 999,999');
  for (let zoom = 0; zoom < 10; zoom++) {
    const before = await open.locator('figure').last().innerText();
    start = performance.now();
    await open.getByRole('button', { name: /^Zoom in/ }).dispatchEvent('click');
    await open.waitForFunction((text) => [...document.querySelectorAll('figure')].at(-1)!.innerText !== text, before);
    note('Halving the view of that curve, down to single points', performance.now() - start);
  }

  // This process stands in for the runner of a second run, so that it knows when each point was written.
  const live = beginAttempt(createRunFolder(join(home, 'runs'), syntheticRun().experiment, null));
  const liveId = (await lab.listRuns())[0].id;
  let step = 0;
  const write = async (): Promise<void> =>
    live.journal.metric({ stage: 'warmup', step: ++step, values: { loss: Math.random(), gradientNorm: 1 } });
  await write();
  await timed(open, visit(open, runLink(liveId)), 'figure', 'at 1');
  for (let repeat = 0; repeat < 9; repeat++) {
    await sleep(100 * repeat);
    live.update({});
    note('From a new metric to its chart', await timed(open, write, 'figure', `at ${step + 1}`));
  }
  for (const [what, milliseconds] of Object.entries(times)) report(what, milliseconds);

  const session = await open.context().newCDPSession(open);
  for (let sample = 1; sample <= 6; sample++) {
    for (const end = Date.now() + Number(minutes) * 10_000; Date.now() < end; await sleep(100)) {
      appendFileSync(
        join(home, 'runs', liveId, 'metrics.jsonl'),
        Array.from({ length: 500 }, () => rowAt(++step)).join(''),
      );
      if (step % 10_000 < 500) live.update({});
    }
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize } = await session.send('Runtime.getHeapUsage');
    const resident =
      process.platform === 'linux'
        ? /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${host!.pid}/status`, 'utf8'))![1]
        : execFileSync('ps', ['-o', 'rss=', '-p', `${host!.pid}`]);
    console.log(
      `After ${step} updates: the lab holds ${Math.round(Number(resident) / 1024)} MB, and the page's heap ${(usedSize / 2 ** 20).toFixed(1)} MB`,
    );
  }
} finally {
  await browser.close();
  await host?.close();
  await lab.stopRun(training.id);
  while ((await lab.queue()).length > 0) await sleep(500);
  await lab.close();
  rmSync(home, { recursive: true, maxRetries: 5 });
}

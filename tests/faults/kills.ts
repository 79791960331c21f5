import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Experiment } from '../../src/contract/experiment.ts';
import { Random } from '../../src/contract/random.ts';
import { isLive } from '../../src/contract/run.ts';
import { openLab } from '../../src/main/lab.ts';
import { newestAttempt, readAttempt, runStatus } from '../../src/runs/attempts.ts';
import type { RunFolder } from '../../src/runs/folder.ts';
import { outcomeOf } from '../support/outcome.ts';

const KILLS_PER_RUN = 10;
/** With 0 a checkpoint is saved at every chance, so kills also land inside the saving. */
const CHECKPOINT_SECONDS = ['0', '0', '0.1', '0.5'];

/** What the newest attempt has begun so far, as in "online: Training", and when. */
function activitiesOf(folder: RunFolder) {
  const log = readFileSync(folder.log, 'utf8');
  const start = log.lastIndexOf(`Attempt ${newestAttempt(folder)} (`);
  const lines = start < 0 ? [] : [...log.slice(start).matchAll(/^(\S+) ([a-z]+: [A-Z].*)$/gm)];
  return lines.map(([, time, name]) => ({ name, at: Date.parse(time) }));
}

/** Gives the state in which the run rests, or undefined as soon as `condition` holds. */
async function watch(folder: RunFolder, condition = () => false) {
  for (; !condition(); await sleep(10)) {
    const { state } = runStatus(folder);
    if (!isLive(state)) return state;
  }
}

/**
 * Runs the experiment once unbroken, then as often as it takes to land `count` SIGKILLs, and throws unless each of those
 * runs ends the same. Every activity gets kills in turn, each at a random time within it. Gives where they landed.
 */
export async function killAndCompare(home: string, experiment: Experiment, count: number, seed: number) {
  const lab = await openLab({ home });
  const random = new Random('kills', seed);
  const unbroken = await lab.dispatcher.start(experiment);
  assert.equal(await watch(unbroken), 'finished');
  const endedAt = Date.now();
  const firsts = activitiesOf(unbroken).filter(
    ({ name }, index, all) => all.findIndex((a) => a.name === name) === index,
  );
  const spans = firsts.map(({ at }, place) => ({ place, milliseconds: (firsts[place + 1]?.at ?? endedAt) - at }));
  const placeOf = (folder: RunFolder) => firsts.findIndex(({ name }) => name === activitiesOf(folder).at(-1)?.name);

  const runs: string[][] = [];
  const deck: typeof spans = [];
  while (runs.flat().length < count) {
    const size = Math.min(KILLS_PER_RUN, count - runs.flat().length);
    while (deck.length < size) deck.push(...random.shuffled(spans));
    const landed: string[] = [];
    process.env.MULTI2_CHECKPOINT_SECONDS = random.pick(CHECKPOINT_SECONDS);
    const folder = await lab.dispatcher.start(experiment);
    for (const { place, milliseconds } of deck.splice(0, size).sort((a, b) => a.place - b.place)) {
      if (await watch(folder, () => placeOf(folder) >= place)) break;
      await sleep(random.float() * milliseconds);
      try {
        process.kill(readAttempt(folder, newestAttempt(folder))!.pid!, 'SIGKILL');
      } catch {
        break;
      }
      // A kill that came after the end does not count.
      if ((await watch(folder)) !== 'interrupted') break;
      landed.push(activitiesOf(folder).at(-1)!.name);
      process.env.MULTI2_CHECKPOINT_SECONDS = random.pick(CHECKPOINT_SECONDS);
      await lab.resumeRun(folder.id);
    }
    assert.equal(await watch(folder), 'finished', readFileSync(folder.log, 'utf8'));
    assert.deepEqual(outcomeOf(folder.path), outcomeOf(unbroken.path));
    runs.push(landed);
  }
  delete process.env.MULTI2_CHECKPOINT_SECONDS;
  await lab.close();
  return runs;
}

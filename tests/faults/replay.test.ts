import { expect, test } from 'vitest';
import { Stopped } from '../../src/contract/journal.ts';
import { Checkpoints } from '../../src/methods/checkpoints.ts';
import { runMethod } from '../../src/methods/index.ts';
import { rollOut } from '../../src/methods/rollouts.ts';
import { Session } from '../../src/methods/session.ts';
import { HALF_WRONG, toyJob } from '../methods/toy.ts';
import { scratchFolder } from '../support/scratch.ts';

test('an episode that a stop cuts short is not asked of the model again', async () => {
  const job = toyJob(scratchFolder());
  job.journal.stopEvery = 3;
  const [adapter, asked] = [new Float32Array(), [] as number[]];
  const play = () => {
    const checkpoints = new Checkpoints(job.journal, true);
    const decoder = {
      room: Infinity,
      release: () => undefined,
      async generate(_, [{ prompt }], onAnswer) {
        checkpoints.pause();
        asked.push(prompt[0]);
        const answer = { tokens: [prompt[0] + 1], computed: 1 };
        onAnswer?.(0, answer);
        return [answer];
      },
    };
    const player = {
      decoder,
      async play({ generate, nextSeed }) {
        let prompt = [0];
        while (prompt[0] < 4) prompt = (await generate(adapter, { prompt, seed: nextSeed('executor') })).tokens;
        return { task: '', segments: [], score: prompt[0] };
      },
    };
    return rollOut(new Session(job, checkpoints), { scope: 'test', player, tasks: [{ id: 'a' }], draw: 0, label: {} });
  };
  await expect(play()).rejects.toThrow(Stopped);
  expect((await play()).rollouts).toMatchObject([{ score: 4 }]);
  expect(asked).toEqual([0, 1, 2, 3]);
});

test('GRPO that is stopped between two updates validates only where it would have', async () => {
  const few = { planner: { updates: 1 }, warmup: { updates: 1 }, evaluation: { stages: [] } };
  const job = toyJob(scratchFolder(), { method: 'grpo', ...few });
  const { journal } = job;
  journal.stopRequested = () => journal.series('online', 'loss').length === 1;
  await expect(runMethod(job, HALF_WRONG)).rejects.toThrow(Stopped);
  journal.stopRequested = () => false;
  await runMethod(job, HALF_WRONG);
  expect(journal.metrics.filter(({ values }) => 'validationEpisodes' in values).map(({ step }) => step)).toEqual([
    0, 2,
  ]);
});

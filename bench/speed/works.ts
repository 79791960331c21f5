// What is measured. Contenders take turns batch by batch where they can, as a shared machine's speed drifts.
import type { Role } from '../../src/contract/experiment.ts';
import { Random } from '../../src/contract/random.ts';
import { sum } from '../../src/methods/numbers.ts';
import type { Contender, Cost } from './contender.ts';
import { replayOnLlama } from './llama.ts';
import type { Call, Row } from './ours.ts';
import type { Setting } from './setting.ts';

/** One measurement of the lab and a peer. The ratio is theirs over ours, so more is better. */
export interface Comparison {
  work: string;
  peer: string;
  /** The least ratio that is wanted. */
  target: number | null;
  ours: Cost;
  theirs: Cost;
  /** What the ratio compares; time by default. */
  measure?: keyof Cost;
  /** What the frozen weights need. */
  operations?: number;
  note?: string;
}

export type Work = (setting: Setting) => Promise<Comparison[]>;

const BATCH_SIZES: Record<Role, number> = { planner: 4, executor: 8 };
const START_SECONDS = 5;
const NEW_TOKENS = 32;
const TINY_ROW: Row = [{ prompt: [1, 2, 3], output: [4, 5] }];

const totalOf = (costs: readonly Cost[]): Cost => ({
  seconds: sum(costs.map(({ seconds }) => seconds)),
  peakBytes: Math.max(...costs.map(({ peakBytes }) => peakBytes)),
});
const tokensOf = (row: Row): number[] => row.slice(-1).flatMap(({ prompt, output }) => [...prompt, ...output]);
const evenly = <Item>(items: readonly Item[], count: number): Item[] =>
  Array.from(
    { length: Math.min(count, items.length) },
    (_, index) => items[Math.floor(((index + 0.5) * items.length) / Math.min(count, items.length))],
  );
const groupsOf = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.floor(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

/** Closes the contenders that `work` starts through `use`, however it ends. */
async function withContenders<Result>(
  work: (use: (contender: Contender) => Contender) => Promise<Result>,
): Promise<Result> {
  const started: Contender[] = [];
  try {
    return await work((contender) => started[started.push(contender) - 1]);
  } finally {
    for (const contender of started) await contender.close();
  }
}

const rowsOf = (setting: Setting, role: Role): Promise<Row[]> =>
  withContenders(async (use) => (await use(setting.ours()).ask<Row[]>('rows', role)).result);

/** `count` texts of `length` tokens, cut from the planner's data end to end. */
async function textsOf(setting: Setting, count: number, length: number): Promise<number[][]> {
  return groupsOf((await rowsOf(setting, 'planner')).flatMap(tokensOf), length).slice(0, count);
}

interface Rival {
  peer: string;
  job: 'imitate' | 'imitate_as_paper';
  dtype: string;
  batches: Row[][];
  target: number | null;
}

function raceImitation(setting: Setting, work: string, batches: Row[][], rivals: Rival[]): Promise<Comparison[]> {
  return withContenders(async (use) => {
    const lab = use(setting.ours());
    await lab.ask('imitate', [TINY_ROW]);
    const entrants = [{ contender: lab, job: 'imitate', batches, costs: [] as Cost[] }];
    for (const rival of rivals) {
      const contender = use(setting.torch());
      await contender.ask('prepare', setting.experiment, rival.dtype);
      await contender.ask(rival.job, [TINY_ROW]);
      entrants.push({ ...rival, contender, costs: [] });
    }
    let operations = 0;
    for (const [index, batch] of batches.entries()) {
      for (const { contender, job, batches, costs } of entrants) costs.push(await contender.ask(job, batches[index]));
      // The backward pass takes as many again.
      operations += 2 * (await lab.ask<number>('operations', batch.flat())).result;
    }
    const [ours, ...others] = entrants.map(({ costs }) => totalOf(costs));
    const note = `${batches.flat().length} rows, ${batches.flat().flatMap(tokensOf).length} tokens`;
    const times = rivals.map(({ peer, target }, index) => ({
      work,
      peer,
      target,
      ours,
      theirs: others[index],
      operations,
      note,
    }));
    const leanest = others
      .filter((_, index) => rivals[index].dtype === 'float32')
      .sort((a, b) => a.peakBytes - b.peakBytes);
    const memory = { work: `${work}: peak memory`, peer: 'PyTorch float32', target: 1, measure: 'peakBytes' as const };
    return [...times, ...leanest.slice(0, 1).map((theirs) => ({ ...memory, ours, theirs }))];
  });
}

/** A sample of an epoch: batches from all over its order by length, and the same rows shuffled. */
async function sampleOf(setting: Setting, role: Role): Promise<Record<'sorted' | 'shuffled', Row[][]>> {
  const { batchSize = BATCH_SIZES[role] } = setting;
  const rows = (await rowsOf(setting, role)).sort((a, b) => tokensOf(a).length - tokensOf(b).length);
  const sorted = evenly(groupsOf(rows, batchSize), setting.batches);
  return { sorted, shuffled: groupsOf(new Random('bench').shuffled(sorted.flat()), batchSize) };
}

const imitation =
  (role: Role): Work =>
  async (setting) => {
    const [{ dtype }, { sorted, shuffled }] = [setting, await sampleOf(setting, role)];
    return raceImitation(setting, `SFT, ${role}`, shuffled, [
      { peer: `PyTorch ${dtype}, sorted`, job: 'imitate', dtype, batches: sorted, target: 2 },
      {
        peer: 'PyTorch float32, random order',
        job: 'imitate_as_paper',
        dtype: 'float32',
        batches: shuffled,
        target: 3,
      },
    ]);
  };

export const paperImitation =
  (role: Role): Work =>
  async (setting) => {
    const [{ dtype }, { shuffled }] = [setting, await sampleOf(setting, role)];
    return raceImitation(setting, `SFT, ${role}`, shuffled, [
      { peer: `PyTorch ${dtype}, random order`, job: 'imitate_as_paper', dtype, batches: shuffled, target: 2 },
    ]);
  };

/** Rows of one length that share nothing, with a loss on the last third: the engine with no help from packing. */
const imitationAt =
  (length: number): Work =>
  async (setting) => {
    const size = Math.ceil(600 / length);
    const texts = await textsOf(setting, size * setting.batches, length);
    const cut = Math.round((2 * length) / 3);
    const batches = groupsOf(
      texts.map((text): Row => [{ prompt: text.slice(0, cut), output: text.slice(cut) }]),
      size,
    );
    const { dtype } = setting;
    const rival: Rival = { peer: `PyTorch ${dtype}`, job: 'imitate', dtype, batches, target: null };
    return raceImitation(setting, `SFT, rows of ${length} tokens`, batches, [rival]);
  };

const offline: Work = (setting) =>
  withContenders(async (use) => {
    const [lab, torch] = [use(setting.ours()), use(setting.torch())];
    await torch.ask('prepare', setting.experiment, setting.dtype, setting.executor);
    await torch.ask('imitate', [TINY_ROW]);
    await lab.ask('imitate', [TINY_ROW]);
    const [ours, theirs]: Cost[][] = [[], []];
    for (let update = 0; update < setting.batches; update++) {
      const { result: rows } = await lab.ask<Row[]>('offlineRows');
      ours.push(await lab.ask('reinforce'));
      theirs.push(await torch.ask('reinforce', rows));
    }
    const [work, peer] = ['Offline RL update', `PyTorch ${setting.dtype}`];
    return [{ work, peer, target: 3, ours: totalOf(ours), theirs: totalOf(theirs), note: `${ours.length} updates` }];
  });

/** The lab's turn at generating, once its model is open. `episodesOf` gives the calls that it made. */
function generateFirst<Result>(
  setting: Setting,
  job: [string, ...unknown[]],
  episodesOf: (result: Result) => Call[][],
): Promise<{ ours: Cost; episodes: Call[][]; operations: number }> {
  return withContenders(async (use) => {
    const lab = use(setting.ours());
    await lab.ask('generate', [TINY_ROW[0].prompt], 2);
    const { result, ...ours } = await lab.ask<Result>(...job);
    const episodes = episodesOf(result);
    let operations = 0;
    for (const adapter of new Set(episodes.flat().map((call) => call.adapter))) {
      operations += (
        await lab.ask<number>(
          'operations',
          episodes.flat().filter((call) => call.adapter === adapter),
        )
      ).result;
    }
    return { ours, episodes, operations };
  });
}

async function againstLlama(
  setting: Setting,
  episodes: Call[][],
): Promise<Pick<Comparison, 'peer' | 'theirs' | 'note'>> {
  const { same, ...theirs } = await replayOnLlama(setting, episodes);
  return { peer: 'llama.cpp f32', theirs, note: `${same} of ${episodes.flat().length} outputs equal` };
}

/** Calls made one at a time cost the sum of their times, so a sample from all over their order by size stands for all. */
function againstTransformers(setting: Setting, calls: Call[]): Promise<Pick<Comparison, 'peer' | 'theirs' | 'note'>> {
  return withContenders(async (use) => {
    const torch = use(setting.torch());
    const size = ({ prompt, output }: Call): number => prompt.length + 10 * output.length;
    const sample = evenly(
      calls.toSorted((a, b) => size(a) - size(b)),
      setting.calls,
    );
    for (const adapter of new Set(sample.map((call) => call.adapter))) {
      await torch.ask('generate', { ...TINY_ROW[0], adapter }, setting.dtype);
    }
    const answers = [];
    for (const call of sample) answers.push(await torch.ask<number[]>('generate', call, setting.dtype));
    const { seconds, peakBytes } = totalOf(answers);
    const same = answers.filter(({ result }, index) => result.join() === sample[index].output.join()).length;
    return {
      peer: `transformers ${setting.dtype}`,
      theirs: { seconds: (seconds * sum(calls.map(size))) / sum(sample.map(size)), peakBytes },
      note: `scaled from ${sample.length} of ${calls.length} calls, ${same} outputs equal`,
    };
  });
}

const rollouts: Work = async (setting) => {
  const { episodes, ...own } = await generateFirst<Call[][]>(setting, ['play', setting.episodes], (calls) => calls);
  const work = `Rollouts, ${episodes.length} of ${setting.experiment.benchmark.name}`;
  return [
    { work, target: 2, ...own, ...(await againstLlama(setting, episodes)) },
    { work, target: 10, ...own, ...(await againstTransformers(setting, episodes.flat())) },
  ];
};

export const replay: Work = async (setting) => {
  const { episodes, ...own } = await generateFirst<Call[][]>(setting, ['replay', setting.episodes], (calls) => calls);
  const work = `The calls of ${episodes.length} episodes`;
  return [{ work, target: 10, ...own, ...(await againstTransformers(setting, episodes.flat())) }];
};

/** The bare backbone continues prompts that share nothing. */
const decoding =
  (count: number, length: number): Work =>
  async (setting) => {
    const prompts = await textsOf(setting, count, length);
    const { episodes, ...own } = await generateFirst<number[][]>(
      setting,
      ['generate', prompts, NEW_TOKENS],
      (outputs) => outputs.map((output, index) => [{ prompt: prompts[index], output }]),
    );
    const work = `Decoding, ${prompts.length} × ${length} tokens`;
    return [{ work, target: null, ...own, ...(await againstLlama(setting, episodes)) }];
  };

const start: Work = (setting) =>
  withContenders(async (use) => {
    const ours = await use(setting.ours()).ask('imitate', [TINY_ROW]);
    const theirs = { seconds: START_SECONDS, peakBytes: NaN };
    return [{ work: 'A cached model to its first training step', peer: `${START_SECONDS} s`, target: 1, ours, theirs }];
  });

/** What runs by default. */
export const TARGETED: Record<string, Work> = {
  start,
  'sft-executor': imitation('executor'),
  'sft-planner': imitation('planner'),
  offline,
  rollouts,
};

export const WORKS: Partial<Record<string, Work>> = {
  ...TARGETED,
  'sft-150': imitationAt(150),
  'sft-2000': imitationAt(2000),
  'decode-1x150': decoding(1, 150),
  'decode-64x150': decoding(64, 150),
  'decode-1x2000': decoding(1, 2000),
  'decode-64x2000': decoding(64, 2000),
};

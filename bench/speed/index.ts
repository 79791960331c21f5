// `npm run bench`: the lab against PyTorch and llama.cpp, on the same model, tokens and threads. See docs/performance.md.
import { cpus } from 'node:os';
import { InputError } from '../../src/contract/errors.ts';
import { prepare, readOptions } from './setting.ts';
import { TARGETED, WORKS, type Comparison } from './works.ts';

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const rounded = (value: number): number => Number(value.toPrecision(3));

/** `repeats` are measurements of one comparison. */
function summarise(repeats: readonly Comparison[], peak: number) {
  const [{ work, peer, target, note, measure = 'seconds' }] = repeats;
  const middle = (value: (comparison: Comparison) => number): number => rounded(median(repeats.map(value)));
  return {
    work,
    peer,
    ratio: middle(({ ours, theirs }) => theirs[measure] / ours[measure]),
    target,
    seconds: middle(({ ours }) => ours.seconds),
    peerSeconds: middle(({ theirs }) => theirs.seconds),
    gigabytes: middle(({ ours }) => ours.peakBytes / 1e9),
    peerGigabytes: middle(({ theirs }) => theirs.peakBytes / 1e9),
    shareOfPeak: middle(({ operations = NaN, ours }) => operations / ours.seconds / peak),
    note,
  };
}

async function main(): Promise<void> {
  const options = readOptions(Object.keys(TARGETED));
  const works = options.works.map((name) => {
    const work = WORKS[name];
    if (!work) throw new InputError(`There is no work ${name}. The works are ${Object.keys(WORKS).join(', ')}.`);
    if (options.model && ['offline', 'rollouts'].includes(name)) {
      throw new InputError(`${name} needs the run's own model. With --model, name other works in --works.`);
    }
    return work;
  });
  const setting = await prepare(options);
  const { model, experiment, threads, peak } = setting;
  console.error(
    `${model ?? experiment.model}, ${threads} threads of ${cpus().at(0)?.model}, ${rounded(peak / 1e9)} GFLOP/s`,
  );

  const rows = [];
  for (const work of works) {
    const repeats: Comparison[][] = [];
    while (repeats.length < options.repeats) repeats.push(await work(setting));
    const own = repeats[0].map((_, index) =>
      summarise(
        repeats.map((repeat) => repeat[index]),
        peak,
      ),
    );
    for (const row of own) console.error(`${row.work}: ${row.ratio}× against ${row.peer}`);
    rows.push(...own);
  }
  if (options.json) console.log(JSON.stringify(rows, null, 2));
  else console.table(rows.map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value))));
}

await main().catch((error: unknown) => {
  console.error(error instanceof InputError ? error.message : error);
  process.exitCode = 2;
});

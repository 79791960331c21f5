import { InputError } from '../../src/contract/errors.ts';
import { median } from '../median.ts';
import type { Setting } from './setting.ts';
import type { Comparison, Work } from './works.ts';

export const rounded = (value: number): number => Number(value.toPrecision(3));

/** `repeats` are measurements of one comparison. */
function summarise(repeats: readonly Comparison[], peak: number): Record<string, string | number | null | undefined> {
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

/** Measures each work, and prints the medians. */
export async function report(works: readonly Work[], setting: Setting): Promise<void> {
  const rows = [];
  for (const work of works) {
    const repeats: Comparison[][] = [];
    while (repeats.length < setting.repeats) repeats.push(await work(setting));
    const own = repeats[0].map((_, index) =>
      summarise(
        repeats.map((repeat) => repeat[index]),
        setting.peak,
      ),
    );
    for (const row of own) console.error(`${row.work}: ${row.ratio}× against ${row.peer}`);
    rows.push(...own);
  }
  if (setting.json) console.log(JSON.stringify(rows, null, 2));
  else console.table(rows.map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value))));
}

export function fail(error: unknown): void {
  console.error(error instanceof InputError ? error.message : error);
  process.exitCode = 2;
}

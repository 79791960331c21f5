import { Random } from '../contract/random.ts';
import type { Interval } from '../contract/run.ts';

/** The normal quantile of a two-sided 95% interval. */
const Z = 1.959963984540054;
const RESAMPLES = 2000;

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function isBinary(scores: number[]): boolean {
  return scores.every((score) => score === 0 || score === 1);
}

export function wilson(rate: number, count: number): Interval {
  const pull = Z ** 2 / count;
  const centre = (rate + pull / 2) / (1 + pull);
  const radius = (Z * Math.sqrt((rate * (1 - rate) + pull / 4) / count)) / (1 + pull);
  return [rate === 0 ? 0 : centre - radius, rate === 1 ? 1 : centre + radius];
}

/** The middle 95%. It sorts its argument. */
export function percentiles(values: Float64Array): Interval {
  const tail = Math.floor(values.length * 0.025);
  values.sort();
  return [values[tail], values[values.length - 1 - tail]];
}

/** Percentiles of the resampled mean. Sorting and a fixed seed make it a function of the values alone. */
function bootstrap(values: number[]): Interval {
  const sorted = values.toSorted((a, b) => a - b);
  const random = new Random('bootstrap');
  const means = new Float64Array(RESAMPLES);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    for (let draw = 0; draw < sorted.length; draw++) means[resample] += random.pick(sorted) / sorted.length;
  }
  return percentiles(means);
}

/** Bonett and Price's interval for paired proportions. Unlike a bootstrap, it keeps a width when all pairs agree. */
function bonettPrice(differences: number[]): Interval {
  const count = differences.length + 2;
  const [gained, lost] = [1, -1].map((sign) => (differences.filter((value) => value === sign).length + 1) / count);
  const radius = Z * Math.sqrt((gained + lost - (gained - lost) ** 2) / count);
  return [Math.max(-1, gained - lost - radius), Math.min(1, gained - lost + radius)];
}

/** The 95% interval of the mean of one or more scores. */
export function meanInterval(scores: number[]): Interval {
  return isBinary(scores) ? wilson(mean(scores), scores.length) : bootstrap(scores);
}

/** The mean of `after - before` over one or more pairs of scores, with its 95% interval. */
export function pairedDifference(pairs: [before: number, after: number][]): { difference: number; interval: Interval } {
  const differences = pairs.map(([before, after]) => after - before);
  const interval = isBinary(pairs.flat()) ? bonettPrice(differences) : bootstrap(differences);
  return { difference: mean(differences), interval };
}

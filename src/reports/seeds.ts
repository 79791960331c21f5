// Statistics of a matrix of scores: a row for each seed, and a column for each task.
import { Random } from '../contract/random.ts';
import type { Interval } from '../contract/run.ts';
import { isBinary, mean, meanInterval, pairedDifference, percentiles } from './statistics.ts';

export type Matrix = number[][];

export interface Estimate {
  value: number;
  interval: Interval;
}

const RESAMPLES = 1000;

/** Every estimate uses the same draws, which makes it a function of its scores alone, and fast. */
const DRAWS = 1 << 16;
let draws: Float64Array | undefined;

function uniformDraws(): Float64Array {
  const random = new Random('seeds');
  return (draws ??= Float64Array.from({ length: DRAWS }, () => random.float()));
}

/**
 * Both bootstraps draw tasks. `stratified`, which is rliable's, then draws seeds afresh within each task. `crossed`
 * draws whole seeds, since a seed's luck in training is shared by all its tasks, which the first would average away.
 */
export function bootstraps(matrix: Matrix, resamples = RESAMPLES): Record<'stratified' | 'crossed', Interval> {
  const [seeds, tasks] = [matrix.length, matrix[0].length];
  const byTask = Float64Array.from({ length: seeds * tasks }, (_, at) => matrix[at % seeds][Math.floor(at / seeds)]);
  const [stratified, crossed] = [new Float64Array(resamples), new Float64Array(resamples)];
  const [uniform, wholeSeeds] = [uniformDraws(), new Int32Array(seeds)];
  for (let resample = 0; resample < resamples; resample++) {
    // An odd stride visits every draw before it repeats one.
    let at = (uniform[(2 * resample) % DRAWS] * DRAWS) | 0;
    const stride = (uniform[(2 * resample + 1) % DRAWS] * DRAWS) | 1;
    for (let seed = 0; seed < seeds; seed++) wholeSeeds[seed] = uniform[(at = (at + stride) & (DRAWS - 1))] * seeds;
    let within = 0;
    let across = 0;
    for (let draw = 0; draw < tasks; draw++) {
      const task = seeds * ((uniform[(at = (at + stride) & (DRAWS - 1))] * tasks) | 0);
      for (let seed = 0; seed < seeds; seed++) {
        within += byTask[task + ((uniform[(at = (at + stride) & (DRAWS - 1))] * seeds) | 0)];
        across += byTask[task + wholeSeeds[seed]];
      }
    }
    stratified[resample] = within / byTask.length;
    crossed[resample] = across / byTask.length;
  }
  return { stratified: percentiles(stratified), crossed: percentiles(crossed) };
}

const allEqual = (matrix: Matrix): boolean => matrix.every((row) => row.every((score) => score === matrix[0][0]));

function widest(matrix: Matrix): Interval {
  const { stratified, crossed } = bootstraps(matrix);
  return [Math.min(stratified[0], crossed[0]), Math.max(stratified[1], crossed[1])];
}

/** The mean with its 95% interval. One seed, or scores that never vary, get the interval of a single run. */
export function estimate(matrix: Matrix): Estimate {
  return {
    value: mean(matrix.flat()),
    interval: matrix.length === 1 || allEqual(matrix) ? meanInterval(matrix[0]) : widest(matrix),
  };
}

/** The mean of `after − before`, for matrices of the same seeds and tasks. */
export function difference(before: Matrix, after: Matrix): Estimate {
  const differences = after.map((row, seed) => row.map((score, task) => score - before[seed][task]));
  const single = before.length === 1 || (allEqual(differences) && isBinary(before.flat()));
  const pairs = before[0].map((score, task): [number, number] => [score, after[0][task]]);
  return { value: mean(differences.flat()), interval: single ? pairedDifference(pairs).interval : widest(differences) };
}

/** The chance that a seed of `ours` beats a seed of `theirs` on a task, with a tie as half, averaged over tasks. */
export function probabilityOfImprovement(ours: Matrix, theirs: Matrix): number {
  const onTask = (task: number): number =>
    mean(ours.flatMap((own) => theirs.map((other) => (Math.sign(own[task] - other[task]) + 1) / 2)));
  return mean(ours[0].map((_, task) => onTask(task)));
}

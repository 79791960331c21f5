import { expect, it } from 'vitest';
import { bootstraps, difference, estimate, probabilityOfImprovement } from '../../src/reports/seeds.ts';
import fixture from './fixtures/seeds.json' with { type: 'json' };

const { ours, theirs, intervals, differenceIntervals } = fixture;
const gap = (first: number[], second: number[]) =>
  Math.max(...first.map((end, index) => Math.abs(end - second[index])));

it.each(['stratified', 'crossed'] as const)('the %s bootstrap agrees with rliable and scipy', (kind) => {
  // One success in the 160 episodes moves a mean by 0.00625.
  expect(gap(bootstraps(ours, 20_000)[kind], intervals[kind])).toBeLessThan(0.007);
});

it('a paired difference covers both of their intervals', () => {
  const ends = Object.values(differenceIntervals).flat();
  expect(gap(difference(theirs, ours).interval, [Math.min(...ends), Math.max(...ends)])).toBeLessThan(0.015);
});

it("the probability of improvement is rliable's", () => {
  expect(probabilityOfImprovement(ours, theirs)).toBeCloseTo(fixture.improvement, 10);
});

it('seeds that disagree give a wide interval, however many tasks there are', () => {
  const seeds = [0.2, 0.5, 0.8].map((score) => Array(500).fill(score));
  expect(gap(estimate(seeds).interval, [0.2, 0.8])).toBeLessThan(1e-9);
});

it('scores that never vary still leave doubt', () => {
  const zeros = [Array(20).fill(0), Array(20).fill(0)];
  expect(estimate(zeros).interval[1]).toBeCloseTo(0.161, 3);
  expect(difference(zeros, zeros).interval[1]).toBeGreaterThan(0.1);
});

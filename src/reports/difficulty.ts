import type { BenchmarkName } from '../contract/experiment.ts';
import { benchmarkTitle } from './format.ts';
import type { Sample, Slice } from './study.ts';

export const DIFFICULTIES = ['Easy', 'Medium', 'Hard'] as const;
export type Difficulty = (typeof DIFFICULTIES)[number];

/** The most steps of the expert's solution in an easy and in a medium task. ALFWorld's part its validation games about evenly. */
const BOUNDS: Partial<Record<BenchmarkName, [number, number]>> = { textcraft: [5, 10], alfworld: [7, 10] };
const boundsOf = (benchmark: BenchmarkName): [number, number] => BOUNDS[benchmark] ?? [10, 20];

/** Undefined when no task is known to be of that difficulty. */
export function atDifficulty(sample: Sample, difficulty: Difficulty): Sample | undefined {
  const bounds = boundsOf(sample.group.experiment.benchmark.name);
  const level = DIFFICULTIES.indexOf(difficulty);
  return sample.where(
    ({ expertSteps }) => expertSteps !== undefined && bounds.filter((most) => expertSteps > most).length === level,
  );
}

export function difficultyNotes(slices: readonly Slice[]): string[] {
  return [...new Set(slices.map(({ benchmark }) => benchmark))].map((benchmark) => {
    const [easy, medium] = boundsOf(benchmark);
    return `In ${benchmarkTitle(benchmark)}, the expert solves an easy task within ${easy} steps and a medium one within ${medium}.`;
  });
}

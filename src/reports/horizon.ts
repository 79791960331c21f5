// Wasted steps against the length of a task.
import type { Score } from '../contract/journal.ts';
import { estimateData, sampleData, type Datum } from './artefacts.ts';
import { atDifficulty, DIFFICULTIES, type Difficulty } from './difficulty.ts';
import { estimate, type Estimate } from './seeds.ts';
import { inPoints, type Sample, type Slice } from './study.ts';

export const WASTES = ['invalid', 'looping'] as const;
export type Waste = (typeof WASTES)[number];

export const WASTE_NOTE = "The mean percentage of an episode's steps, with its 95% interval over seeds and tasks.";

export interface Level extends Record<Waste, Estimate> {
  difficulty: Difficulty;
  part: Sample;
  datum: Datum;
}

/** Empty for runs that did not count each episode's steps. */
export function wasteByDifficulty(sample: Sample, slice: Slice): Level[] {
  if (sample.scores.flat().some(({ steps }) => steps === undefined)) return [];
  return DIFFICULTIES.flatMap((difficulty) => {
    const part = atDifficulty(sample, difficulty);
    if (!part) return [];
    const [invalid, looping] = WASTES.map((waste) => {
      const shareOf = (score: Score): number => (score[`${waste}Steps`] ?? 0) / (score.steps || 1);
      return inPoints(estimate(part.scores.map((row) => row.map(shareOf))));
    });
    const rates = { ...estimateData('invalid', invalid), ...estimateData('looping', looping) };
    return { difficulty, part, invalid, looping, datum: { ...sampleData(slice, part), difficulty, ...rates } };
  });
}

import { sampleData, type Datum } from '../artefacts.ts';
import { INTERVAL_NOTE } from '../caveats.ts';
import { atDifficulty, DIFFICULTIES, difficultyNotes } from '../difficulty.ts';
import { WASTE_NOTE, wasteByDifficulty, WASTES } from '../horizon.ts';
import { mean } from '../statistics.ts';
import { ablationsIn, methodsIn, type Sample, type Slice } from '../study.ts';
import { adaptationOf } from '../tables/comparisons.ts';
import { BLAME_NOTE, failuresOf } from '../tables/diagnostics.ts';
import {
  colourBy,
  colourByVariant,
  groupedBars,
  INK,
  namesDown,
  PERFORMANCE,
  sizesOf,
  type Drawing,
  type FigureKind,
} from './style.ts';

const ROW_HEIGHT = 14;

const variantsOf = (samples: Sample[]): string[] => samples.map(({ group }) => group.variant);

/** A bar for each method at each difficulty. */
function byDifficulty(
  slice: Slice,
  width: number,
  levels: { difficulty: string; part: Sample; datum: Datum }[],
  note: string,
  measure?: Parameters<typeof groupedBars>[3],
): Drawing {
  const samples = methodsIn(slice);
  const present = DIFFICULTIES.filter((difficulty) => levels.some((level) => level.difficulty === difficulty));
  const sizes = [...new Set(levels.map(({ difficulty, part }) => `${difficulty} n = ${part.n}`))];
  return {
    data: levels.map(({ datum }) => datum),
    notes: [note, `${sizes.join(', ')}.`, ...difficultyNotes([slice])],
    height: 110,
    layer: groupedBars(
      { field: 'difficulty', domain: present },
      { field: 'variant', domain: variantsOf(samples) },
      colourByVariant(
        samples.map(({ group }) => group),
        width,
      ),
      measure,
    ),
  };
}

export const HORIZON: FigureKind = {
  id: 'horizon',
  title: 'Performance by difficulty',
  draw(slice, width) {
    const levels = DIFFICULTIES.flatMap((difficulty) =>
      methodsIn(slice).flatMap((sample) => {
        const part = atDifficulty(sample, difficulty);
        return part ? { difficulty, part, datum: { ...sampleData(slice, part), difficulty } } : [];
      }),
    );
    return byDifficulty(slice, width, levels, INTERVAL_NOTE);
  },
};

export const WASTE_BY_HORIZON = WASTES.map((waste): FigureKind => {
  const name = { invalid: 'Invalid', looping: 'Looping' }[waste];
  return {
    id: `${waste}-by-horizon`,
    title: `${name} actions by difficulty`,
    draw(slice, width) {
      const levels = methodsIn(slice).flatMap((sample) => wasteByDifficulty(sample, slice));
      const measure = { field: waste, type: 'quantitative', title: `${name} steps (%)` };
      return byDifficulty(slice, width, levels, WASTE_NOTE, measure);
    },
  };
});

export const BEFORE_AND_AFTER: FigureKind = {
  id: 'adaptation',
  title: 'Before and after online adaptation',
  draw(slice, width) {
    const sample = slice.samples.find(({ group }) => group.experiment.method === 'multi2');
    const levels = sample ? adaptationOf(sample, slice) : [];
    const moments = ['Before online RL', 'After online RL'];
    return {
      data: levels.flatMap(({ difficulty, before, after }) =>
        [before, after].map((part, index) => ({ ...sampleData(slice, part), difficulty, moment: moments[index] })),
      ),
      notes: [
        `${sample?.group.variant}.`,
        INTERVAL_NOTE,
        `${levels.map(({ difficulty, after }) => `${difficulty} n = ${after.n}`).join(', ')}.`,
        ...difficultyNotes([slice]),
      ],
      height: 110,
      layer: groupedBars(
        { field: 'difficulty', domain: levels.map(({ difficulty }) => difficulty) },
        { field: 'moment', domain: moments },
        colourBy('moment', moments, ['#a6cbe3', '#0072b2'], width),
      ),
    };
  },
};

export const ABLATION_SPREAD: FigureKind = {
  id: 'ablation-spread',
  title: 'Spread of the ablations over seeds',
  draw(slice, width) {
    const samples = ablationsIn(slice);
    const encoding = { y: namesDown(variantsOf(samples), width), x: { field: 'seedPerformance', ...PERFORMANCE } };
    const box = {
      type: 'boxplot',
      extent: 'min-max',
      size: 8,
      box: { color: '#a6cbe3' },
      median: { color: INK, thickness: 1 },
      rule: { color: INK, strokeWidth: 0.6 },
    };
    return {
      data: samples.flatMap((sample) =>
        sample.matrix.map((row, index) => ({
          ...sampleData(slice, sample),
          seed: sample.seeds[index],
          seedPerformance: 100 * mean(row),
        })),
      ),
      notes: [
        'A point is one seed; a box spans the quartiles, with a line at the median.',
        `${sizesOf(samples)}, seeds × tasks.`,
      ],
      height: ROW_HEIGHT * samples.length,
      layer: [
        { mark: box, encoding },
        { mark: { type: 'circle', size: 9, color: '#0072b2', opacity: 1 }, encoding },
      ],
    };
  },
};

export const FAILURE_SHARES: FigureKind = {
  id: 'failures',
  title: 'Causes of failure',
  draw(slice, width) {
    const samples = slice.samples.filter(failuresOf);
    const causes = ['Planner', 'Executor'];
    const data = samples.flatMap((sample) => {
      const counts = failuresOf(sample);
      return [counts?.planner, counts?.executor].map((failures, index) => ({
        ...sampleData(slice, sample),
        cause: causes[index],
        failures,
      }));
    });
    const x = {
      field: 'failures',
      type: 'quantitative',
      title: 'Failed episodes',
      axis: { tickMinStep: 1, format: 'd' },
    };
    const color = colourBy('cause', causes, ['#e69f00', '#0072b2'], width * 0.7);
    return {
      data,
      notes: [BLAME_NOTE, `${sizesOf(samples)}, seeds × tasks.`],
      height: ROW_HEIGHT * samples.length,
      layer: [{ mark: { type: 'bar', height: 8 }, encoding: { y: namesDown(variantsOf(samples), width), x, color } }],
    };
  },
};

import type { Datum } from '../artefacts.ts';
import { sampleData } from '../artefacts.ts';
import { INTERVAL_NOTE } from '../caveats.ts';
import { mean, wilson } from '../statistics.ts';
import { groupBy, methodsIn, type Group } from '../study.ts';
import { efficiencyOf, methodsAndYardstick, yardstickOf } from '../tables/comparisons.ts';
import { colourByVariant, INK, PERFORMANCE, sizesOf, type FigureKind } from './style.ts';

const counting = (field: string, title: string): object => ({
  field,
  type: 'quantitative',
  title,
  scale: { nice: false, zero: true },
  axis: { grid: false, tickMinStep: 1, format: ',d' },
});

/** Online updates are counted on from the offline ones. */
function learningCurve({ variant, experiment, runs }: Group): Datum[] {
  const points = runs.flatMap((run) => {
    let environmentSteps = 0;
    return run.curve().flatMap(({ stage, step, values }) => {
      environmentSteps += values.environmentSteps ?? 0;
      const { validationPerformance: performance, validationEpisodes: tasks } = values;
      const updates = step + (stage === 'online' ? experiment.offline.updates : 0);
      return performance === undefined ? [] : { stage, updates, environmentSteps, performance, tasks };
    });
  });
  return groupBy(points, ({ stage, updates }) => [stage, updates]).map((seeds) => {
    const [{ stage, updates, tasks }] = seeds;
    const performance = mean(seeds.map((point) => point.performance));
    const ends = [
      ...wilson(performance / 100, tasks).map((end) => 100 * end),
      ...seeds.map((point) => point.performance),
    ];
    const environmentSteps = mean(seeds.map((point) => point.environmentSteps));
    return {
      variant,
      stage,
      updates,
      environmentSteps,
      seeds: seeds.length,
      tasks,
      performance,
      low: Math.min(...ends),
      high: Math.max(...ends),
    };
  });
}

export const LEARNING_CURVE: FigureKind = {
  id: 'learning-curve',
  title: 'Learning curve on validation tasks',
  draw(slice, width) {
    const curves = methodsIn(slice)
      .map(({ group }) => ({ group, points: learningCurve(group) }))
      .filter(({ points }) => points.length > 0);
    const groups = curves.map(({ group }) => group);
    const data = curves.flatMap(({ points }) => points);
    const [x, color] = [counting('updates', 'RL updates'), colourByVariant(groups, width)];
    const turns = [...new Set(groups.map(({ experiment }) => experiment.offline.updates))].map((updates) => ({
      updates,
    }));
    return {
      data,
      notes: [
        'Offline RL turns to online at the dashed line.',
        "The band covers every seed, and Wilson's 95% interval over the tasks.",
        `n = ${[...new Set(data.map(({ seeds, tasks }) => `${seeds}×${tasks}`))].join(' or ')}, seeds × tasks.`,
      ],
      height: 110,
      layer: [
        {
          mark: { type: 'area', opacity: 0.13 },
          encoding: { x, y: { field: 'low', ...PERFORMANCE }, y2: { field: 'high' }, color },
        },
        { data: { values: turns }, mark: { type: 'rule', strokeDash: [3, 2] }, encoding: { x } },
        {
          mark: { type: 'line', point: { size: 8 } },
          encoding: { x, y: { field: 'performance', ...PERFORMANCE }, color },
        },
      ],
    };
  },
};

export const PROGRESS: FigureKind = {
  id: 'progress',
  title: 'Progress against step',
  draw(slice, width) {
    const samples = methodsIn(slice);
    const longest = Math.max(
      ...samples.flatMap(({ evaluations }) => evaluations.map(({ progress }) => progress.length)),
    );
    const data = samples.flatMap(({ group, evaluations }) =>
      Array.from({ length: longest + 1 }, (_, step) => ({
        variant: group.variant,
        step,
        score: 100 * mean(evaluations.map(({ progress }) => progress[Math.min(step, progress.length) - 1] ?? 0)),
      })),
    );
    const encoding = {
      x: counting('step', 'Step'),
      y: { field: 'score', ...PERFORMANCE, title: 'Mean score' },
      color: colourByVariant(
        samples.map(({ group }) => group),
        width,
      ),
    };
    return {
      data,
      notes: [
        "An episode that has ended keeps its last score, and Reflexion's trials follow one another.",
        `${sizesOf(samples)}.`,
      ],
      height: 110,
      layer: [{ mark: { type: 'line', interpolate: 'step-after' }, encoding }],
    };
  },
};

export const BUBBLES: FigureKind = {
  id: 'efficiency',
  title: 'Performance against tokens',
  draw(slice, width) {
    const samples = methodsAndYardstick(slice);
    const data = samples.map((sample) => ({
      ...sampleData(slice, sample),
      tokens: sample.meanOf('tokens'),
      efficiency: efficiencyOf(sample, slice),
    }));
    const yardstick = yardstickOf(slice)?.group.variant;
    const x = {
      field: 'tokens',
      type: 'quantitative',
      title: 'Tokens in an episode',
      scale: { type: 'log', padding: 16, nice: false },
      axis: { grid: false, format: '~s', labelOverlap: true, labelSeparation: 4 },
    };
    const size = yardstick
      ? { field: 'efficiency', type: 'quantitative', scale: { range: [20, 420] }, legend: null }
      : { value: 70 };
    const color = colourByVariant(
      samples.map(({ group }) => group),
      width,
    );
    const y = {
      ...PERFORMANCE,
      scale: { domain: [0, 100], padding: 12, nice: false },
      axis: { values: [0, 20, 40, 60, 80, 100], tickCount: 10 },
    };
    return {
      data,
      notes: [
        INTERVAL_NOTE,
        `${sizesOf(samples)}.`,
        ...(yardstick ? [`A bubble grows with performance per token, relative to that of ${yardstick}.`] : []),
      ],
      height: 130,
      layer: [
        {
          mark: { type: 'rule', color: INK },
          encoding: { x, y: { field: 'performanceLow', ...y }, y2: { field: 'performanceHigh' } },
        },
        { mark: { type: 'circle', opacity: 0.85 }, encoding: { x, y: { field: 'performance', ...y }, size, color } },
      ],
    };
  },
};

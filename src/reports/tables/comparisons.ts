// The paper's tables beside the main one.
import { METHODS } from '../../contract/methods.ts';
import { estimateData, sampleData } from '../artefacts.ts';
import { atDifficulty, DIFFICULTIES, difficultyNotes } from '../difficulty.ts';
import { formatChange, formatCount } from '../format.ts';
import { PAPER_ABLATIONS, PAPER_ADAPTATION, PAPER_TOKENS } from '../paper.ts';
import { probabilityOfImprovement } from '../seeds.ts';
import { ablationsIn, groupBy, methodsIn, sampleOf, type Sample, type Slice } from '../study.ts';
import type { SlicedTable } from './by-slice.ts';
import { changeCell, NONE, paired, scoreCell } from './cells.ts';

/** What efficiency is measured against: ReAct, as in the paper, or Single where ReAct is absent or scores 0. */
export function yardstickOf({ samples }: Slice): Sample | undefined {
  const scoring = samples.filter(({ performance }) => performance.value > 0);
  return ['react', 'single'].flatMap((name) => scoring.filter(({ group }) => group.experiment.method === name)).at(0);
}

/** The methods, and the yardstick even if it is an ablation. */
export function methodsAndYardstick(slice: Slice): Sample[] {
  const [methods, yardstick] = [methodsIn(slice), yardstickOf(slice)];
  return yardstick && !methods.includes(yardstick) ? [...methods, yardstick] : methods;
}

/** (P / N) over the same of the yardstick. */
export function efficiencyOf(sample: Sample, slice: Slice): number | undefined {
  const yardstick = yardstickOf(slice);
  const perToken = (each: Sample): number => each.performance.value / each.meanOf('tokens');
  return yardstick && perToken(sample) / perToken(yardstick);
}

export const EFFICIENCY: SlicedTable = {
  id: 'token-efficiency',
  title: 'Token efficiency',
  header: ['Method', 'n', 'Performance', 'Tokens', 'Computed', 'Efficiency'],
  labels: 1,
  notes: () => [
    'Tokens are the prompt and output of every call in an episode; computed are those left after prefix reuse.',
    "Efficiency is performance per token over ReAct's. Where ReAct is absent or scores 0 it is over Single's, and says so.",
  ],
  samples: methodsAndYardstick,
  lines(sample, slice, unlike) {
    const [tokens, computedTokens] = [sample.meanOf('tokens'), sample.meanOf('computedTokens')];
    const efficiency = efficiencyOf(sample, slice);
    const against = yardstickOf(slice)?.group.experiment.method;
    const text = efficiency?.toFixed(3) ?? NONE;
    const cells = [
      sample.group.variant,
      sample.n,
      scoreCell(sample, unlike),
      formatCount(tokens),
      formatCount(computedTokens),
      against === 'single' ? { text, detail: 'against Single' } : text,
    ];
    return [{ cells, datum: { ...sampleData(slice, sample), tokens, computedTokens, efficiency, against } }];
  },
  paper: [
    {
      title: 'Llama-3.1 8B, ScienceWorld ID',
      lines: PAPER_TOKENS.map(({ method, efficiency, ...cost }) => {
        const variant = METHODS[method].title;
        return {
          cells: [variant, NONE, cost.performance.toFixed(2), formatCount(cost.tokens), NONE, efficiency.toFixed(3)],
          datum: { model: 'Llama-3.1 8B', benchmark: 'scienceworld', split: 'id', variant, ...cost, efficiency },
        };
      }),
    },
  ],
};

/** Each row beside the first. */
const PAIRED_ROWS: Omit<SlicedTable, 'id' | 'title' | 'samples'> = {
  header: ['Variant', 'n', 'Performance', 'Change', 'P(better)'],
  labels: 1,
  notes: () => [
    "The change is from each section's first row, paired on the same seeds and tasks.",
    'P(better) is the chance of beating that row on a task, with a tie as half.',
  ],
  lines(sample, slice, unlike) {
    const pair = sample === slice.samples[0] ? undefined : paired(slice.samples[0], sample);
    const improvement = pair && probabilityOfImprovement(pair.after.matrix, pair.before.matrix);
    const change = changeCell(pair?.change);
    if (pair && pair.after.n !== sample.n) change.detail += ` n = ${pair.after.n}`;
    const cells = [sample.group.variant, sample.n, scoreCell(sample, unlike), change, improvement?.toFixed(2) ?? NONE];
    return [{ cells, datum: { ...sampleData(slice, sample), ...estimateData('change', pair?.change), improvement } }];
  },
};

export const BASELINES: SlicedTable = {
  ...PAIRED_ROWS,
  id: 'baselines',
  title: 'Baselines against Multi²',
  samples(slice) {
    const methods = methodsIn(slice);
    const ours = methods.find(({ group }) => group.experiment.method === 'multi2');
    const others = methods.filter(({ group }) => group.experiment.method !== 'multi2');
    return ours && others.length > 0 ? [ours, ...others] : [];
  },
};

export const ABLATIONS: SlicedTable = {
  ...PAIRED_ROWS,
  id: 'ablations',
  title: 'Ablations',
  samples: ablationsIn,
  paper: (['ID', 'OOD'] as const).map((split) => ({
    title: `Qwen-2.5 3B, ScienceWorld ${split}`,
    lines: PAPER_ABLATIONS.map(({ method, [split]: performance }, index) => {
      const [variant, change] = [METHODS[method].title, performance - PAPER_ABLATIONS[0][split]];
      return {
        cells: [variant, NONE, performance.toFixed(2), index > 0 ? formatChange(change) : NONE, NONE],
        datum: {
          model: 'Qwen-2.5 3B',
          benchmark: 'scienceworld',
          split: split.toLowerCase(),
          variant,
          performance,
          change,
        },
      };
    }),
  })),
};

/** A sample beside the same agent before its online stage, for each difficulty and for all tasks. */
export function adaptationOf(
  sample: Sample,
  { split }: Slice,
): ({ difficulty: string } & NonNullable<ReturnType<typeof paired>>)[] {
  const earlier = sampleOf(sample.group, split, sample.group.experiment.method === 'grpo' ? 'warmup' : 'offline');
  return [...DIFFICULTIES, 'All' as const].flatMap((difficulty) => {
    const part = difficulty === 'All' ? sample : atDifficulty(sample, difficulty);
    const pair = earlier && part && paired(earlier, part);
    return pair ? { difficulty, ...pair } : [];
  });
}

const relativeGain = (before: number, after: number): number | undefined =>
  before > 0 ? (100 * (after - before)) / before : undefined;
const gainText = (gain?: number): string => (gain === undefined ? NONE : `${formatChange(gain)}%`);

export const ADAPTATION: SlicedTable = {
  id: 'online-adaptation',
  title: 'Before and after online adaptation',
  header: ['Method', 'Difficulty', 'n', 'Before', 'After', 'Change', 'Relative gain'],
  labels: 2,
  notes: (slices) => ['The change is paired on the same seeds and tasks.', ...difficultyNotes(slices)],
  samples: methodsIn,
  lines: (sample, slice) =>
    adaptationOf(sample, slice).map(({ difficulty, before, after, change }) => {
      const gain = relativeGain(before.performance.value, after.performance.value);
      return {
        cells: [
          sample.group.variant,
          difficulty,
          after.n,
          scoreCell(before),
          scoreCell(after),
          changeCell(change),
          gainText(gain),
        ],
        datum: {
          ...sampleData(slice, after),
          difficulty,
          ...estimateData('before', before.performance),
          ...estimateData('change', change),
          gain,
        },
      };
    }),
  paper: Object.entries(PAPER_ADAPTATION).map(([split, levels]) => ({
    title: split,
    lines: levels.map(([before, performance], level) => {
      const [difficulty, gain] = [DIFFICULTIES[level], relativeGain(before, performance)];
      return {
        cells: [
          'Multi²',
          difficulty,
          NONE,
          before.toFixed(2),
          performance.toFixed(2),
          formatChange(performance - before),
          gainText(gain),
        ],
        datum: { split: split.toLowerCase(), variant: 'Multi²', difficulty, before, performance, gain },
      };
    }),
  })),
};

const kindOfTask = (taskId: string): string => taskId.split(':')[0];

export const SCIENCEWORLD_TASKS: SlicedTable = {
  id: 'scienceworld-tasks',
  title: 'Each ScienceWorld task',
  header: ['Method', 'Task', 'n', 'Performance'],
  labels: 2,
  notes: () => [],
  samples: (slice) => (slice.benchmark === 'scienceworld' ? methodsIn(slice) : []),
  lines: (sample, slice) =>
    groupBy(sample.tasks, (id) => [kindOfTask(id)]).flatMap(([first]) => {
      const task = kindOfTask(first);
      const part = sample.where(({ taskId }) => kindOfTask(taskId) === task);
      return part
        ? { cells: [sample.group.variant, task, part.n, scoreCell(part)], datum: { ...sampleData(slice, part), task } }
        : [];
    }),
};

// What the paper does not measure.
import { ORACLES } from '../../contract/experiment.ts';
import { estimateData, sampleData } from '../artefacts.ts';
import { difficultyNotes } from '../difficulty.ts';
import { formatPercent, STAGE_TITLES } from '../format.ts';
import { WASTE_NOTE, wasteByDifficulty } from '../horizon.ts';
import { PAPER_FAILURES } from '../paper.ts';
import { methodsIn, sampleOf, type Sample } from '../study.ts';
import type { SlicedTable } from './by-slice.ts';
import { changeCell, estimateCell, NONE, paired, partCell, scoreCell } from './cells.ts';

export const RATES: SlicedTable = {
  id: 'invalid-and-looping',
  title: 'Invalid and looping actions',
  header: ['Method', 'n', 'Performance', 'Invalid', 'Looping'],
  labels: 1,
  notes: () => [
    'Shares of all steps. A looping step repeats an action from the same observation, with no progress since.',
  ],
  samples: ({ samples }) => samples,
  lines(sample, slice, unlike) {
    const [invalidRate, loopRate] = [sample.meanOf('invalidRate'), sample.meanOf('loopRate')];
    const cells = [
      sample.group.variant,
      sample.n,
      scoreCell(sample, unlike),
      formatPercent(invalidRate),
      formatPercent(loopRate),
    ];
    return [{ cells, datum: { ...sampleData(slice, sample), invalidRate, loopRate } }];
  },
};

export const RATES_BY_DIFFICULTY: SlicedTable = {
  id: 'invalid-and-looping-by-difficulty',
  title: 'Invalid and looping actions by difficulty',
  header: ['Method', 'Difficulty', 'n', 'Performance', 'Invalid', 'Looping'],
  labels: 2,
  notes: (slices) => [`Invalid and looping: ${WASTE_NOTE.toLowerCase()}`, ...difficultyNotes(slices)],
  samples: methodsIn,
  lines: (sample, slice) =>
    wasteByDifficulty(sample, slice).map(({ difficulty, part, invalid, looping, datum }) => ({
      cells: [sample.group.variant, difficulty, part.n, scoreCell(part), estimateCell(invalid), estimateCell(looping)],
      datum,
    })),
};

export const SEEN_GOALS: SlicedTable = {
  id: 'seen-goals',
  title: 'Seen and unseen goals',
  header: ['Method', 'n', 'All', 'Seen', 'Unseen'],
  labels: 1,
  notes: () => ["A goal is seen if it is also a goal of the run's training tasks or of its dataset."],
  samples: ({ samples }) => samples,
  lines(sample, slice, unlike) {
    const [seen, unseen] = [true, false].map((wanted) => sample.where((score) => score.seen === wanted));
    if (!seen && !unseen) return [];
    const cells = [seen, unseen].map((part) => partCell(part, sample));
    const data = { ...estimateData('seen', seen?.performance), ...estimateData('unseen', unseen?.performance) };
    return [
      {
        cells: [sample.group.variant, sample.n, scoreCell(sample, unlike), ...cells],
        datum: { ...sampleData(slice, sample), ...data },
      },
    ];
  },
};

export const BLAME_NOTE =
  "A failure is the executor's if the expert meets its first unmet sub-goal from the same state, and otherwise the planner's.";

/** Undefined where no failure could be put down to a role. */
export function failuresOf({ scores }: Sample): { failures: number; planner: number; executor: number } | undefined {
  const failed = scores.flat().filter(({ score }) => score < 1);
  const [planner, executor] = ['planner', 'executor'].map(
    (role) => failed.filter(({ blame }) => blame === role).length,
  );
  return planner + executor > 0 ? { failures: failed.length, planner, executor } : undefined;
}

export const FAILURES: SlicedTable = {
  id: 'failure-causes',
  title: 'Causes of failure',
  header: ['Method', 'n', 'Failures', 'Planner', 'Executor'],
  labels: 1,
  notes: () => [BLAME_NOTE],
  samples: ({ samples }) => samples,
  lines(sample, slice) {
    const counts = failuresOf(sample);
    if (!counts) return [];
    return [
      {
        cells: [sample.group.variant, sample.n, ...Object.values(counts).map(String)],
        datum: { ...sampleData(slice, sample), ...counts },
      },
    ];
  },
  paper: Object.entries(PAPER_FAILURES).map(([split, [failures, planner]]) => ({
    title: `ALFWorld ${split}`,
    lines: [
      {
        cells: ['Multi²', NONE, String(failures), String(planner), NONE],
        datum: { benchmark: 'alfworld', split: split.toLowerCase(), variant: 'Multi²', failures, planner },
      },
    ],
  })),
};

export const RL_STAGES: SlicedTable = {
  id: 'rl-stages',
  title: 'What RL adds to the warm-up',
  header: ['Method', 'Agent', 'n', 'Performance', 'Change'],
  labels: 2,
  notes: () => ['The change is from the warm-up, paired on the same seeds and tasks.'],
  samples: ({ samples }) => samples,
  lines({ group }, slice) {
    const [warmup, ...later] = (['warmup', 'offline', 'online'] as const).map((stage) =>
      sampleOf(group, slice.split, stage),
    );
    if (!warmup) return [];
    return [warmup, ...later.filter((sample) => sample !== undefined)].map((sample) => {
      const [{ stage }] = sample.evaluations;
      const change = sample === warmup ? undefined : paired(warmup, sample)?.change;
      return {
        cells: [group.variant, STAGE_TITLES[stage], sample.n, scoreCell(sample), changeCell(change)],
        datum: { ...sampleData(slice, sample), stage, ...estimateData('change', change) },
      };
    });
  },
};

export const ORACLE_SWAP: SlicedTable = {
  id: 'oracle-swap',
  title: 'Oracle swap',
  header: ['Method', 'n', 'Both learnt', "Expert's sub-goals", 'Change', "Expert's execution", 'Change'],
  labels: 1,
  notes: () => [
    'Where the expert plays one role the figure is a diagnostic, and not a score.',
    'A change is from both learnt, paired on the same seeds and tasks.',
  ],
  samples: ({ samples }) => samples,
  lines(sample, slice, unlike) {
    const swaps = ORACLES.map((oracle) => {
      const swap = sampleOf(sample.group, slice.split, oracle);
      return { oracle, swap, change: swap && paired(sample, swap)?.change };
    });
    if (!swaps.some(({ swap }) => swap)) return [];
    const cells = swaps.flatMap(({ swap, change }) => [partCell(swap, sample), changeCell(change)]);
    const data = swaps.flatMap(({ oracle, swap, change }) => [
      estimateData(oracle, swap?.performance),
      estimateData(`${oracle}Change`, change),
    ]);
    return [
      {
        cells: [sample.group.variant, sample.n, scoreCell(sample, unlike), ...cells],
        datum: Object.assign(sampleData(slice, sample), ...data),
      },
    ];
  },
};

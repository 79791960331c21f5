import type { TableCell } from '../artefacts.ts';
import { CAVEAT_MARK } from '../caveats.ts';
import { formatChange, formatInterval, formatPoints, modelName } from '../format.ts';
import { difference } from '../seeds.ts';
import type { Estimate } from '../seeds.ts';
import { inPoints, type Sample, type Slice } from '../study.ts';

export const NONE = '–';

export const sliceTitle = ({ model, column }: Slice): string => `${modelName(model)}, ${column}`;

export function estimateCell({ value, interval }: Estimate, mark = ''): TableCell {
  return { text: formatPoints(value) + mark, detail: formatInterval(interval) };
}

export function scoreCell(sample: Sample | undefined, unlike?: Set<Sample>): TableCell {
  return sample ? estimateCell(sample.performance, unlike?.has(sample) ? CAVEAT_MARK : '') : { text: NONE };
}

/** States its own n where that is not the row's. */
export function partCell(part: Sample | undefined, row: Sample): TableCell {
  const cell = scoreCell(part);
  return part && part.n !== row.n ? { ...cell, detail: `${cell.detail} n = ${part.n}` } : cell;
}

export function changeCell(change?: Estimate): TableCell {
  return change
    ? { text: formatChange(change.value), detail: formatInterval(change.interval, formatChange) }
    : { text: NONE };
}

/** The two on the seeds and tasks that they share, and the change from the first to the second in points. */
export function paired(first: Sample, second: Sample): { before: Sample; after: Sample; change: Estimate } | undefined {
  const [before, after] = [first.sharedWith(second), second.sharedWith(first)];
  return before && after && { before, after, change: inPoints(difference(before.matrix, after.matrix)) };
}

// A grid as a table: a row for each variant, and a column for each backbone and benchmark.
import type { BenchmarkName } from '../../../contract/experiment.ts';
import type { Grid, GridResult } from '../../../contract/grid.ts';
import type { LabChange } from '../../../contract/lab.ts';
import type { MethodName } from '../../../contract/methods.ts';
import { benchmarkTitle, modelName } from '../../../reports/format.ts';

export interface Matrix {
  columns: string[];
  rows: {
    variant: string;
    title: string;
    method: MethodName;
    boxes: { seeds: Grid['cells']; results: GridResult[] }[];
  }[];
}

/** A cell changes state only as it joins or leaves the queue, or goes to the trash. */
export const movesCells = ({ topic }: LabChange): boolean =>
  topic === 'queue' || topic === 'grids' || topic === 'machine';

export const finishedCells = ({ cells }: Pick<Grid, 'cells'>): number =>
  cells.filter(({ state }) => state === 'finished').length;

export function matrixOf({ cells, results }: Grid): Matrix {
  type Placed = Pick<GridResult, 'variant' | 'model' | 'benchmark'>;
  const columnOf = ({ model, benchmark }: Placed): string => `${benchmark} ${model}`;
  const columns = [...new Map(cells.map((cell) => [columnOf(cell), cell])).values()];
  const variants = new Map(cells.map(({ variant, method }) => [variant, method]));
  return {
    columns: columns.map(
      ({ model, benchmark }) => `${benchmarkTitle(benchmark as BenchmarkName)} · ${modelName(model)}`,
    ),
    rows: [...variants].map(([variant, method]) => {
      // A report lengthens a variant's name, as with "(pass@6)", so results are found by their runs.
      const own = cells.filter((cell) => cell.variant === variant);
      const boxes = columns.map((column) => {
        const seeds = own.filter((cell) => columnOf(cell) === columnOf(column));
        return {
          seeds,
          results: results.filter(({ runs }) => seeds.some(({ run }) => run !== null && runs.includes(run))),
        };
      });
      return { variant, title: boxes.flatMap((box) => box.results).at(0)?.variant ?? variant, method, boxes };
    }),
  };
}

import type { Experiment } from '../../contract/experiment.ts';
import { isPrompted, METHODS, type MethodName } from '../../contract/methods.ts';
import { sampleData, type Layout, type Table, type TableCell } from '../artefacts.ts';
import { caveatsOf, INTERVAL_NOTE } from '../caveats.ts';
import { modelName } from '../format.ts';
import { PAPER_COLUMNS, PAPER_LABEL, PAPER_MAIN, PAPER_NOTE } from '../paper.ts';
import { groupBy, methodsIn, type Sample, type Slice, type Study } from '../study.ts';
import { NONE, scoreCell } from './cells.ts';

const TICK = '✓';

function describe(name: string, method: MethodName, roles?: Experiment['roles']): string[] {
  const hierarchical = METHODS[method].hierarchical && (isPrompted(method) || roles !== 'single');
  return [isPrompted(method) ? 'Prompted' : 'Fine-tuned', name, hierarchical ? '' : TICK, hierarchical ? TICK : ''];
}

/** Nothing is marked where all are equal, and a score under another protocol never competes. */
function cellOf(sample: Sample | undefined, slice: Slice | undefined, unlike: Set<Sample>): TableCell {
  const cell = scoreCell(sample, unlike);
  if (!sample || !slice) return cell;
  const { value } = sample.performance;
  const rivals = slice.samples.filter((other) => !unlike.has(other)).map((other) => other.performance.value);
  const best = !unlike.has(sample) && value === Math.max(...rivals) && value > Math.min(...rivals);
  return { ...cell, detail: `${cell.detail} n = ${sample.n}`, best };
}

export function mainTable(study: Study, { paper }: Layout): Table {
  const slices = study.slices.map((slice) => ({ ...slice, samples: methodsIn(slice) }));
  const { unlike, notes } = caveatsOf(slices);
  // The paper's TextCraft tasks are none of our splits, so they get a column of their own.
  const ours = [...new Set(slices.map(({ column }) => column))];
  const papers = paper
    ? PAPER_COLUMNS.filter((column) => ours.some((own) => own.startsWith(column.split(' ')[0])))
    : [];
  const columns = [...new Set([...ours, ...papers])];

  const sections = groupBy(slices, ({ model }) => [model]).map((own) => ({
    title: modelName(own[0].model),
    rows: groupBy(
      own.flatMap(({ samples }) => samples),
      ({ group }) => [group.variant],
    ).map((samples) => {
      const [{ group }] = samples;
      const cells = columns.map((column) => {
        const slice = own.find((candidate) => candidate.column === column);
        return cellOf(
          slice?.samples.find((sample) => samples.includes(sample)),
          slice,
          unlike,
        );
      });
      return [...describe(group.variant, group.experiment.method, group.experiment.roles), ...cells];
    }),
  }));

  const reported = Object.entries(papers.length > 0 ? PAPER_MAIN : {}).map(([model, methods]) => ({
    model,
    rows: (Object.entries(methods) as [MethodName, number[]][]).map(([method, scores]) => ({
      method,
      name: METHODS[method].title + (method === 'reflexion' ? ' (pass@6)' : ''),
      score: (column: string): number | undefined =>
        papers.includes(column) ? scores[PAPER_COLUMNS.indexOf(column)] : undefined,
    })),
  }));
  return {
    id: 'main',
    title: 'Performance of each method',
    header: ['Type', 'Method', 'Single', 'Hierarchical', ...columns],
    labels: 2,
    sections: [
      ...sections,
      ...reported.map(({ model, rows }) => ({
        title: `${PAPER_LABEL}: ${model}`,
        rows: rows.map(({ method, name, score }) => [
          ...describe(name, method),
          ...columns.map((column) => score(column)?.toFixed(2) ?? NONE),
        ]),
      })),
    ],
    notes: [
      INTERVAL_NOTE,
      "Pass@1 unless marked. A backbone's best is in bold.",
      ...notes,
      ...(reported.length > 0 ? [PAPER_NOTE] : []),
    ],
    data: [
      ...slices.flatMap((slice) =>
        slice.samples.map((sample) => ({ ...sampleData(slice, sample), comparable: String(!unlike.has(sample)) })),
      ),
      ...reported.flatMap(({ model, rows }) =>
        rows.flatMap(({ name, score }) =>
          papers.map((column) => {
            const [benchmark, split] = column.toLowerCase().split(' ');
            return { source: 'paper', model, benchmark, split, variant: name, performance: score(column) };
          }),
        ),
      ),
    ],
  };
}

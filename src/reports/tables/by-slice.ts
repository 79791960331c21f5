import type { Datum, Layout, Table, TableCell } from '../artefacts.ts';
import { caveatsOf, INTERVAL_NOTE } from '../caveats.ts';
import { PAPER_LABEL, PAPER_NOTE } from '../paper.ts';
import type { Sample, Slice, Study } from '../study.ts';
import { sliceTitle } from './cells.ts';

export interface Line {
  cells: (string | TableCell)[];
  datum: Datum;
}

/** A table with a section for each backbone and split. */
export interface SlicedTable extends Pick<Table, 'id' | 'title' | 'header' | 'labels'> {
  notes(slices: Slice[]): string[];
  samples(slice: Slice): Sample[];
  /** `slice` holds only the chosen samples. */
  lines(sample: Sample, slice: Slice, unlike: Set<Sample>): Line[];
  paper?: { title: string; lines: Line[] }[];
}

/** Undefined when the study has nothing for it. */
export function buildTable(table: SlicedTable, study: Study, layout: Layout): Table | undefined {
  const slices = study.slices.map((slice) => ({ ...slice, samples: table.samples(slice) }));
  const { unlike, notes } = caveatsOf(slices);
  const ours = slices
    .map((slice) => ({
      title: sliceTitle(slice),
      lines: slice.samples.flatMap((sample) => table.lines(sample, slice, unlike)),
    }))
    .filter(({ lines }) => lines.length > 0);
  if (ours.length === 0) return undefined;
  const papers = (layout.paper ? (table.paper ?? []) : []).map(({ title, lines }) => ({
    title: `${PAPER_LABEL}: ${title}`,
    lines: lines.map(({ cells, datum }) => ({ cells, datum: { source: 'paper', ...datum } })),
  }));
  const sections = [...ours, ...papers];
  const { id, title, header, labels } = table;
  return {
    ...{ id, title, header, labels },
    sections: sections.map((section) => ({ title: section.title, rows: section.lines.map(({ cells }) => cells) })),
    notes: [INTERVAL_NOTE, ...table.notes(slices), ...notes, ...(papers.length > 0 ? [PAPER_NOTE] : [])],
    data: sections.flatMap(({ lines }) => lines.map(({ datum }) => datum)),
  };
}

import type { TopLevelSpec } from 'vega-lite';
import type { ReportSettings, ShownTable, TableCell } from '../contract/report.ts';
import type { Estimate } from './seeds.ts';
import type { Sample, Slice } from './study.ts';

/** One line of the CSV behind a table or figure. */
export type Datum = Record<string, string | number | boolean | undefined>;

export type { TableCell };

export interface Table extends ShownTable {
  data: Datum[];
}

export interface Figure extends Pick<Table, 'id' | 'title' | 'notes' | 'data'> {
  /** One unit is one point. */
  spec: TopLevelSpec;
  wide: boolean;
}

export type Layout = Pick<ReportSettings, 'paper' | 'width'>;

export function estimateData(name: string, estimate?: Estimate): Datum {
  return { [name]: estimate?.value, [`${name}Low`]: estimate?.interval[0], [`${name}High`]: estimate?.interval[1] };
}

export function sampleData({ model, benchmark, split }: Slice, sample: Sample): Datum {
  const { group, seeds, tasks, performance } = sample;
  const counts = { seeds: seeds.length, tasks: tasks.length };
  return {
    source: 'ours',
    model,
    benchmark,
    split,
    variant: group.variant,
    ...counts,
    ...estimateData('performance', performance),
  };
}

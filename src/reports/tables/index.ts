import type { Layout, Table } from '../artefacts.ts';
import type { Study } from '../study.ts';
import { buildTable } from './by-slice.ts';
import { ABLATIONS, ADAPTATION, EFFICIENCY, SCIENCEWORLD_TASKS } from './comparisons.ts';
import { FAILURES, ORACLE_SWAP, RATES } from './diagnostics.ts';
import { mainTable } from './main.ts';

/** Every table that the study has data for. */
export function tablesOf(study: Study, layout: Layout): Table[] {
  const sliced = [EFFICIENCY, ABLATIONS, ADAPTATION, SCIENCEWORLD_TASKS, RATES, FAILURES, ORACLE_SWAP];
  return [mainTable(study, layout), ...sliced.flatMap((table) => buildTable(table, study, layout) ?? [])];
}

import type { Layout, Table } from '../artefacts.ts';
import type { Study } from '../study.ts';
import { buildTable } from './by-slice.ts';
import { ABLATIONS, ADAPTATION, BASELINES, EFFICIENCY, SCIENCEWORLD_TASKS } from './comparisons.ts';
import { FAILURES, ORACLE_SWAP, RATES, RATES_BY_DIFFICULTY, RL_STAGES, SEEN_GOALS } from './diagnostics.ts';
import { mainTable } from './main.ts';

const SLICED = [
  BASELINES,
  EFFICIENCY,
  ABLATIONS,
  RL_STAGES,
  ADAPTATION,
  SCIENCEWORLD_TASKS,
  SEEN_GOALS,
  RATES,
  RATES_BY_DIFFICULTY,
  FAILURES,
  ORACLE_SWAP,
];

/** Every table that the study has data for, or `only` the one of that id. */
export function tablesOf(study: Study, layout: Layout, only?: string): Table[] {
  const wanted = (id: string): boolean => only === undefined || id === only;
  return [
    ...(wanted('main') ? [mainTable(study, layout)] : []),
    ...SLICED.flatMap((table) => (wanted(table.id) && buildTable(table, study, layout)) || []),
  ];
}

// The actions of `multi2 report`.
import { InputError } from '../../contract/errors.ts';
import { reportSchema, type ReportSettings } from '../../contract/report.ts';
import type { Table } from '../../reports/artefacts.ts';
import { figuresOf } from '../../reports/figures/index.ts';
import { tablesOf } from '../../reports/tables/index.ts';
import { studyOf } from '../export/gather.ts';
import { findGrid } from '../grids.ts';
import { Library } from '../library.ts';
import { recordsOf } from '../studies.ts';
import type { CliContext } from './context.ts';
import { formatTable } from './terminal.ts';

export type LayoutFlags = Partial<Pick<ReportSettings, 'paper' | 'width'>>;

const DEFAULT_LAYOUT = { paper: false, width: 'single' } as const;

/** The saved report of that name, or else a report of that one source. */
export function openReport({ workspace }: CliContext, name: string, { paper, width }: LayoutFlags): ReportSettings {
  const saved = new Library(workspace.home).reports().find((report) => report.name === name);
  const report = saved ?? { name: findGrid(workspace, name)?.name ?? name, sources: [name], ...DEFAULT_LAYOUT };
  return { ...report, paper: paper ?? report.paper, width: width ?? report.width };
}

function describeTable({ id, title, header, sections, notes }: Table): string {
  const rows = sections.flatMap((section) =>
    section.rows.map((cells, index) => [
      index === 0 ? section.title : '',
      ...cells.map((cell) => (typeof cell === 'string' ? cell : `${cell.text} ${cell.detail ?? ''}`)),
    ]),
  );
  return `${title} (${id})\n${formatTable([['', ...header], ...rows])}\n${notes.join('\n')}`;
}

export function showReport(context: CliContext, name: string, flags: LayoutFlags): void {
  const report = openReport(context, name, flags);
  const study = studyOf(context.workspace, report);
  const tables = tablesOf(study, report);
  const figures = figuresOf(study, report).map(({ id }) => id);
  context.print(
    {
      ...report,
      runs: study.runs.length,
      tables: tables.map(({ id, title, notes, data }) => ({ id, title, notes, data })),
      figures,
    },
    [...tables.map(describeTable), `Figures, where there is data for them: ${figures.join(', ')}`].join('\n\n'),
  );
}

export async function saveReport(
  context: CliContext,
  name: string,
  sources: string[],
  flags: LayoutFlags,
): Promise<void> {
  const report = reportSchema.safeParse({ name, sources, ...DEFAULT_LAYOUT, ...flags }).data;
  if (!report) throw new InputError('A report needs a name of up to 200 characters, and sources that are not empty.');
  const runs = recordsOf(context.workspace, sources).length;
  await new Library(context.workspace.home).saveReport(report.name, report);
  context.print({ ...report, runs }, `Saved ${report.name}, which now has ${runs} finished runs.`);
}

export async function deleteReport(context: CliContext, name: string): Promise<void> {
  const library = new Library(context.workspace.home);
  if (!library.reports().some((report) => report.name === name))
    throw new InputError(`No report is saved as ${JSON.stringify(name)}.`);
  await library.saveReport(name);
  context.print({ name }, `Deleted the report ${name}. Its runs are kept.`);
}

export function listReports(context: CliContext): void {
  const reports = new Library(context.workspace.home).reports();
  const rows = reports.map(({ name, sources }) => [name, sources.join(', ')]);
  context.print(
    reports,
    rows.length > 0
      ? formatTable([['Name', 'Sources'], ...rows])
      : 'No saved reports. Add one with `multi2 report save`.',
  );
}

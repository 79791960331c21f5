// What each export consists of, by file name. Nothing here writes.
import { stringify } from 'yaml';
import type { ReportSettings, RunRecord } from '../../contract/report.ts';
import type { Datum, Figure, Table } from '../../reports/artefacts.ts';
import { figuresOf } from '../../reports/figures/index.ts';
import { latexDocument, latexTable } from '../../reports/latex.ts';
import type { Study } from '../../reports/study.ts';
import { tablesOf } from '../../reports/tables/index.ts';
import { tensorboardEvents } from '../../reports/tensorboard.ts';
import { csv, htmlTable, markdownTable } from '../../reports/text-formats.ts';

export type Content = string | Uint8Array;
export type Files = Map<string, Content>;

/** How to make a table or figure in each of its formats, by extension. */
export type Formats = Record<string, () => Content | Promise<Content>>;

export function tableFormats(table: Table, { width }: ReportSettings): Formats {
  return {
    // A table with many columns would have to shrink past reading.
    tex: () => latexTable(table, width === 'double' || table.header.length > 5 || table.id === 'main'),
    md: () => markdownTable(table),
    html: () => htmlTable(table),
    csv: () => csv(table.data),
  };
}

export async function figureFormats(figure: Figure): Promise<Formats> {
  const { draw, pdfFile, pngFile, svgFile } = await import('./drawing.ts');
  const drawn = await draw(figure);
  return {
    pdf: () => pdfFile(drawn, figure.title),
    svg: () => svgFile(drawn),
    png: () => pngFile(drawn),
    csv: () => csv(figure.data),
  };
}

export async function filesOf(stem: string, formats: Formats): Promise<Files> {
  const files: Files = new Map();
  for (const [extension, make] of Object.entries(formats)) files.set(`${stem}.${extension}`, await make());
  return files;
}

const runName = ({ id, experiment: { method, benchmark, seed } }: RunRecord): string =>
  `${method}-${benchmark.name}-seed${seed}-${id}`;

export function tensorboardFiles(runs: readonly RunRecord[]): Files {
  return new Map(
    runs.map((run) => {
      const startedAt = Math.floor(Date.parse(run.createdAt) / 1000);
      return [`${runName(run)}/events.out.tfevents.${startedAt}.multi2`, tensorboardEvents(run.metrics(), startedAt)];
    }),
  );
}

export function metricFiles(runs: readonly RunRecord[]): Files {
  const rowsOf = (run: RunRecord): Datum[] =>
    run.metrics().map(({ stage, step, values }) => ({ stage, step, ...values }));
  return new Map(runs.map((run) => [`${runName(run)}.csv`, csv(rowsOf(run))]));
}

/** Every table and figure, a document that holds them all, each episode's score, and the settings of each run. */
export async function bundleFiles(
  study: Study,
  report: ReportSettings,
  onProgress: (done: number, total: number) => void,
): Promise<Files> {
  const tables = tablesOf(study, report);
  const figures = figuresOf(study, report).flatMap((planned) => planned.build() ?? []);
  const files: Files = new Map([['report.tex', latexDocument(report.name, tables, figures)]]);
  const add = (more: Files): void => more.forEach((content, name) => files.set(name, content));
  for (const table of tables) add(await filesOf(`tables/${table.id}`, tableFormats(table, report)));
  for (const [index, figure] of figures.entries()) {
    onProgress(index, figures.length);
    add(await filesOf(`figures/${figure.id}`, await figureFormats(figure)));
  }

  const runs = study.groups.flatMap(({ variant, runs }) => runs.map((run) => ({ ...run, variant })));
  for (const run of runs) files.set(`settings/${runName(run)}.yaml`, stringify(run.experiment));
  const index = runs.map((run) => ({
    run: run.id,
    variant: run.variant,
    settings: `settings/${runName(run)}.yaml`,
    ...run.provenance(),
  }));
  const scores = runs.flatMap(({ id, variant, experiment, evaluations }) =>
    evaluations.flatMap(({ stage, checkpoint, split, scores }) =>
      scores.map((score) => ({ run: id, variant, seed: experiment.seed, stage, checkpoint, split, ...score })),
    ),
  );
  return files
    .set('runs.csv', csv(index.map((row) => ({ ...row, modelCommit: row.modelCommit ?? undefined }))))
    .set('scores.csv', csv(scores));
}

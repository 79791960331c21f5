// From what a person asks to export, to its files.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import type { ReportSettings } from '../../contract/report.ts';
import { figuresOf } from '../../reports/figures/index.ts';
import { Study } from '../../reports/study.ts';
import { tablesOf } from '../../reports/tables/index.ts';
import { readRunRecord, type RunFolder } from '../../runs/folder.ts';
import { ADAPTER_FILES } from '../../runs/shared-work.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { refuseExample } from '../example.ts';
import { recordsOf } from '../studies.ts';
import {
  bundleFiles,
  figureFormats,
  filesOf,
  metricFiles,
  tableFormats,
  tensorboardFiles,
  type Content,
  type Files,
  type Formats,
} from './files.ts';

/** These are of runs in any state, and hold every point. */
const CURVE_EXPORTS = { tensorboard: tensorboardFiles, metrics: metricFiles };
export const isCollection = (what: string): boolean => what === 'bundle' || Object.hasOwn(CURVE_EXPORTS, what);

export function studyOf(workspace: Workspace, { name, sources }: ReportSettings): Study {
  const study = new Study(recordsOf(workspace, sources));
  if (study.slices.length === 0) throw new InputError(`${name} has no finished run with a score yet.`);
  return study;
}

export function adapterFiles(folder: RunFolder): Files {
  refuseExample(folder.id);
  readRunRecord(folder);
  const names = (existsSync(folder.adapters) ? readdirSync(folder.adapters) : [])
    .map((adapter) => ADAPTER_FILES.map((file) => `${adapter}/${file}`))
    .filter((files) => files.every((file) => existsSync(join(folder.adapters, file))))
    .flat();
  if (names.length === 0)
    throw new InputError(`Run ${folder.id} has no adapters: a stage that trains writes its own as it ends.`);
  return new Map(names.map((name) => [name, readFileSync(join(folder.adapters, name))]));
}

async function formatsOf(study: Study, report: ReportSettings, what: string): Promise<Formats> {
  const figures = figuresOf(study, report);
  const figure = figures.find(({ id }) => id === what)?.build();
  if (figure) return figureFormats(figure);
  const table = tablesOf(study, report, what).at(0);
  if (table) return tableFormats(table, report);
  const names = [...tablesOf(study, report), ...figures.filter((planned) => planned.build())].map(({ id }) => id);
  throw new InputError(
    `There is no ${JSON.stringify(what)} to export. There are: bundle, tensorboard, metrics, adapters, ${names.join(', ')}.`,
  );
}

/** One table or figure in one format. */
export async function fileOf(
  workspace: Workspace,
  report: ReportSettings,
  what: string,
  format: string,
): Promise<Content> {
  const formats = await formatsOf(studyOf(workspace, report), report, what);
  if (Object.hasOwn(formats, format)) return formats[format]();
  throw new InputError(`${what} comes as ${Object.keys(formats).join(', ')}, and not as ${format}.`);
}

/** A collection, or one table or figure in all its formats. */
export async function gatherFiles(
  workspace: Workspace,
  report: ReportSettings,
  what: string,
  onProgress: (done: number, total: number) => void = () => undefined,
): Promise<Files> {
  if (what === 'bundle') return bundleFiles(studyOf(workspace, report), report, onProgress);
  if (isCollection(what))
    return CURVE_EXPORTS[what as keyof typeof CURVE_EXPORTS](recordsOf(workspace, report.sources, () => true));
  return filesOf(what, await formatsOf(studyOf(workspace, report), report, what));
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import type { ReportSettings } from '../../contract/report.ts';
import { isLive } from '../../contract/run.ts';
import { figuresOf } from '../../reports/figures/index.ts';
import type { Study } from '../../reports/study.ts';
import { tablesOf } from '../../reports/tables/index.ts';
import { runStatus } from '../../runs/attempts.ts';
import { findRunFolder, readRunRecord } from '../../runs/folder.ts';
import {
  bundleFiles,
  figureFormats,
  filesOf,
  tableFormats,
  tensorboardFiles,
  type Files,
  type Formats,
} from '../export/files.ts';
import { writeFiles } from '../export/write.ts';
import { recordsOf } from '../studies.ts';
import type { CliContext } from './context.ts';
import { openReport, studyOf, type LayoutFlags } from './reports.ts';

const PEFT_FILES = ['adapter_config.json', 'adapter_model.safetensors'];
const FORMAT = /^\.(tex|md|html|csv|pdf|svg|png)$/;

export interface ExportFlags extends LayoutFlags {
  out: string;
  replace?: boolean;
}

function adapterFiles(context: CliContext, id: string): Files {
  const folder = findRunFolder(context.workspace.runs, id);
  readRunRecord(folder);
  const names = (existsSync(folder.adapters) ? readdirSync(folder.adapters) : [])
    .map((adapter) => PEFT_FILES.map((file) => join(adapter, file)))
    .filter((files) => files.every((file) => existsSync(join(folder.adapters, file))))
    .flat();
  if (names.length === 0)
    throw new InputError(`Run ${folder.id} has no adapters: a stage that trains writes its own as it ends.`);
  if (isLive(runStatus(folder).state))
    context.note(`Run ${folder.id} is still at work: these are its adapters so far.`);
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
    `There is no ${JSON.stringify(what)} to export. There are: bundle, tensorboard, adapters, ${names.join(', ')}.`,
  );
}

/** An `out` with the extension of a format is that one file, and any other is a folder for all formats. */
async function gather(
  context: CliContext,
  id: string,
  what: string,
  flags: ExportFlags,
): Promise<[folder: string, Files]> {
  const { out } = flags;
  if (what === 'adapters') return [out, adapterFiles(context, id)];
  const report = await openReport(context, id, flags);
  if (what === 'tensorboard') return [out, tensorboardFiles(recordsOf(context.workspace, report.sources, () => true))];
  const study = studyOf(context, report);
  if (what === 'bundle')
    return [out, await bundleFiles(study, report, (done, total) => context.progress.update('Drawing', done, total))];

  const formats = await formatsOf(study, report, what);
  const extension = FORMAT.exec(extname(out).toLowerCase())?.[1];
  if (!extension) return [out, await filesOf(what, formats)];
  if (!(extension in formats))
    throw new InputError(`${what} comes as ${Object.keys(formats).join(', ')}, and not as ${extension}.`);
  return [dirname(out), new Map([[basename(out), await formats[extension]()]])];
}

export async function exportFiles(context: CliContext, id: string, what: string, flags: ExportFlags): Promise<void> {
  const files = writeFiles(...(await gather(context, id, what, flags)), flags.replace ?? false);
  context.print({ files }, files.length > 20 ? `${files.length} files in ${flags.out}` : files.join('\n'));
}

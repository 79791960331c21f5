import { basename, dirname, extname } from 'node:path';
import { isLive } from '../../contract/run.ts';
import { runStatus } from '../../runs/attempts.ts';
import { findRunFolder } from '../../runs/folder.ts';
import type { Files } from '../export/files.ts';
import { adapterFiles, fileOf, gatherFiles, isCollection } from '../export/gather.ts';
import { writeFiles } from '../export/write.ts';
import type { CliContext } from './context.ts';
import { openReport, type LayoutFlags } from './reports.ts';

const FORMAT = /^\.(tex|md|html|csv|pdf|svg|png)$/;

export interface ExportFlags extends LayoutFlags {
  out: string;
  replace?: boolean;
}

/** An `out` with the extension of a format is that one file, and any other is a folder for all formats. */
async function gather(
  context: CliContext,
  id: string,
  what: string,
  flags: ExportFlags,
): Promise<[folder: string, Files]> {
  const [{ workspace }, { out }] = [context, flags];
  if (what === 'adapters') {
    const folder = findRunFolder(workspace.runs, id);
    if (isLive(runStatus(folder).state))
      context.note(`Run ${folder.id} is still at work: these are its adapters so far.`);
    return [out, adapterFiles(folder)];
  }
  const report = openReport(context, id, flags);
  const format = isCollection(what) ? undefined : FORMAT.exec(extname(out).toLowerCase())?.[1];
  if (format) return [dirname(out), new Map([[basename(out), await fileOf(workspace, report, what, format)]])];
  return [
    out,
    await gatherFiles(workspace, report, what, (done, total) => context.progress.update('Drawing', done, total)),
  ];
}

export async function exportFiles(context: CliContext, id: string, what: string, flags: ExportFlags): Promise<void> {
  const files = writeFiles(...(await gather(context, id, what, flags)), flags.replace ?? false);
  context.print({ files }, files.length > 20 ? `${files.length} files in ${flags.out}` : files.join('\n'));
}

import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ZipFile } from 'yazl';
import { PART_BYTES, type ExportRequest, type TransfersApi } from '../../contract/api/transfers.ts';
import { InputError } from '../../contract/errors.ts';
import { readDataset } from '../../datasets/store.ts';
import { staysInside } from '../../io/hub.ts';
import { sizeOf } from '../../io/paths.ts';
import { readRange } from '../../runs/files.ts';
import type { Workspace } from '../../runs/workspace.ts';
import type { Files } from '../export/files.ts';
import type { Parts, Service } from './service.ts';

const PARCEL = 'parcel';
const ABANDONED_MILLISECONDS = 24 * 3600_000;

const transfersOf = ({ home }: Workspace): string => join(home, 'transfers');

export const isUpload = (workspace: Workspace, path: string): boolean =>
  join(path).startsWith(transfersOf(workspace) + sep);

/** Leaves a file of the user's own alone. */
export function discardUpload(workspace: Workspace, path: string): void {
  const [ticket] = relative(transfersOf(workspace), path).split(sep);
  if (ticket && isUpload(workspace, path))
    rmSync(join(transfersOf(workspace), ticket), { recursive: true, force: true });
}

function folderFor(workspace: Workspace, ticket: string): string {
  const [transfers, folder] = [transfersOf(workspace), join(transfersOf(workspace), ticket)];
  if (existsSync(folder)) return folder;
  mkdirSync(folder, { recursive: true });
  for (const other of readdirSync(transfers).map((name) => join(transfers, name))) {
    if (Date.now() - statSync(other).mtimeMs > ABANDONED_MILLISECONDS) rmSync(other, { recursive: true });
  }
  return folder;
}

async function writeZip(path: string, fill: (zip: ZipFile) => void): Promise<void> {
  const zip = new (await import('yazl')).ZipFile();
  fill(zip);
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(path));
}

const zipFiles = (path: string, files: Files, compress: boolean): Promise<void> =>
  writeZip(path, (zip) => files.forEach((content, name) => zip.addBuffer(Buffer.from(content), name, { compress })));

export function transfersService({ workspace, readers, analyst, chores }: Parts): Service<TransfersApi> {
  /** Writes the export to `path`, and gives the name to save it under. */
  async function pack(request: ExportRequest, path: string): Promise<string> {
    if (request.kind === 'report') {
      const { report, what, format } = request;
      if (format) writeFileSync(path, await analyst.ask('file', workspace, report, what, format));
      else await zipFiles(path, await analyst.ask('files', workspace, report, what), true);
      return format ? `${what}.${format}` : `${report.name}-${what}.zip`;
    }
    if (request.kind === 'adapters') {
      const { adapterFiles } = await import('../export/gather.ts');
      await zipFiles(path, adapterFiles(readers.find(request.name).folder), false);
      return `${request.name}-adapters.zip`;
    }
    const { exportDataset } = await import('../../datasets/export.ts');
    const [dataset, folder] = [await readDataset(workspace.datasets, request.name), join(dirname(path), 'dataset')];
    const { files } = await chores.run(`Exporting ${dataset.name}`, (onProgress) =>
      exportDataset(workspace.datasets, dataset, folder, (done, total) => onProgress('Exporting', done, total)),
    );
    await writeZip(path, (zip) => files.forEach((file) => zip.addFile(file, relative(folder, file))));
    return `${dataset.name}.zip`;
  }

  return {
    upload(ticket, name, base64) {
      if (!staysInside(name))
        throw new InputError(`A file named ${JSON.stringify(name)} cannot be uploaded. Rename it.`);
      const folder = folderFor(workspace, ticket);
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      appendFileSync(join(folder, name), Buffer.from(base64, 'base64'));
      return folder;
    },

    async prepareExport(request) {
      const ticket = randomUUID();
      const path = join(folderFor(workspace, ticket), PARCEL);
      const name = await pack(request, path).catch((error: unknown) => {
        discardUpload(workspace, path);
        throw error;
      });
      return { ticket, name, bytes: sizeOf(path) };
    },

    download(ticket, offset) {
      const path = join(transfersOf(workspace), ticket, PARCEL);
      if (!existsSync(path)) throw new InputError('This export has expired. Ask for it again.');
      const part = readRange(path, offset, offset + PART_BYTES);
      if (offset + PART_BYTES >= sizeOf(path)) discardUpload(workspace, path);
      return part.toString('base64');
    },
  };
}

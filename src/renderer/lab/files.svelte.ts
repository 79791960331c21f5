// Files into and out of the lab. The desktop shares the lab's disk, and a browser may not.
import { type ExportRequest, PART_BYTES } from '../../contract/api/transfers.ts';
import type { LabApi } from '../../contract/lab.ts';
import { desktop } from './connection.svelte.ts';

class Upload {
  progress = $state.raw<{ done: number; total: number }>();
}
export const upload = new Upload();

/** By its path within what was chosen. */
type Named = [name: string, file: File];

function base64Of(part: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(part);
  });
}

/** Gives the path, on the lab's machine, of the one file or folder that was sent, or else of a folder of them all. */
async function send(lab: LabApi, files: Named[]): Promise<string> {
  if (files.length === 0) throw new Error('It holds no files.');
  const [ticket, total] = [crypto.randomUUID(), files.reduce((sum, [, { size }]) => sum + size, 0)];
  let [folder, done] = ['', 0];
  try {
    for (const [name, file] of files) {
      for (let start = 0; start === 0 || start < file.size; start += PART_BYTES) {
        const part = file.slice(start, start + PART_BYTES);
        folder = await lab.upload(ticket, name, await base64Of(part));
        upload.progress = { done: (done += part.size), total };
      }
    }
  } finally {
    upload.progress = undefined;
  }
  const tops = files.map(([name]) => name.split('/')[0]);
  return tops.every((top) => top === tops[0]) ? `${folder}/${tops[0]}` : folder;
}

async function filesUnder(entry: FileSystemEntry): Promise<Named[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Named[] = [];
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return files;
    for (const child of children) files.push(...(await filesUnder(child)));
  }
}

/** Must be called during the event, after which its items are gone. */
export async function pathOfDrop(lab: LabApi, { files, items }: DataTransfer): Promise<string> {
  if (desktop && files.length === 1) return desktop.pathOf(files[0]);
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const named =
    entries.length > 0
      ? (await Promise.all(entries.map(filesUnder))).flat()
      : [...files].map((file): Named => [file.name, file]);
  return send(lab, named);
}

/** Undefined if the person chooses nothing. */
export function chooseFiles(folder = false): Promise<File[] | undefined> {
  const input = Object.assign(document.createElement('input'), { type: 'file', webkitdirectory: folder });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...input.files!]);
    input.oncancel = () => resolve(undefined);
    input.click();
  });
}

export async function choosePath(lab: LabApi, folder = false): Promise<string | undefined> {
  if (desktop) return desktop.choosePath(folder ? 'folder' : 'file');
  const files = await chooseFiles(folder);
  return (
    files &&
    send(
      lab,
      files.map((file) => [file.webkitRelativePath || file.name, file]),
    )
  );
}

/** A browser downloads it, and the desktop asks where to save it. */
export function saveFile(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function saveExport(lab: LabApi, request: ExportRequest): Promise<void> {
  const { ticket, name, bytes } = await lab.prepareExport(request);
  const parts: Blob[] = [];
  for (let offset = 0; offset === 0 || offset < bytes; offset += PART_BYTES) {
    const text = atob(await lab.download(ticket, offset));
    const part = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) part[index] = text.charCodeAt(index);
    parts.push(new Blob([part]));
  }
  saveFile(name, parts);
}

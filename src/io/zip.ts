import { buffer } from 'node:stream/consumers';
import crc32 from 'crc-32';
import { openPromise, type Entry } from 'yauzl';
import { InputError, messageOf } from '../contract/errors.ts';

const MAX_ENTRIES = 500_000;

/** An archive held open, to read entries in any order. Nothing is ever unpacked to disk. */
export interface Zip {
  /** The files' names, with `/` between folders. */
  readonly names: string[];
  /** Undefined when there is no such entry. An entry that unpacks to more than `maxBytes` is refused unread. */
  read(name: string, maxBytes: number): Promise<Buffer | undefined>;
  close(): void;
}

export async function openZip(path: string): Promise<Zip> {
  const refuse = (error: unknown): never => {
    throw new InputError(`Cannot read ${path} as a zip archive: ${messageOf(error)}`);
  };
  const file = await openPromise(path, { autoClose: false }).catch(refuse);
  const entries = new Map<string, Entry>();
  try {
    if (file.entryCount > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} entries`);
    for await (const entry of file.eachEntry()) if (!entry.fileName.endsWith('/')) entries.set(entry.fileName, entry);
  } catch (error) {
    file.close();
    refuse(error);
  }
  return {
    names: [...entries.keys()],
    async read(name, maxBytes) {
      const entry = entries.get(name);
      if (!entry) return undefined;
      // yauzl stops a stream that outgrows its declared size, so this bounds memory.
      if (entry.uncompressedSize > maxBytes) refuse(`${name} is larger than ${maxBytes} bytes`);
      const bytes = await file.openReadStreamPromise(entry).then(buffer).catch(refuse);
      if (crc32.buf(bytes) >>> 0 !== entry.crc32) refuse(`${name} is damaged. Delete the archive and get it again.`);
      return bytes;
    },
    close: () => file.close(),
  };
}

export async function readZipEntry(zipPath: string, entryName: string, maxBytes: number): Promise<Buffer | undefined> {
  const zip = await openZip(zipPath);
  try {
    return await zip.read(entryName, maxBytes);
  } finally {
    zip.close();
  }
}

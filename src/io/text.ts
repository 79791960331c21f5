import { InputError, messageOf } from '../contract/errors.ts';

/** Why a file could not be read, to follow its name. */
export function unreadableReason(error: unknown): string {
  const undecodable = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
  return undecodable ? 'it is not UTF-8 text. Save it as UTF-8' : messageOf(error);
}

/** UTF-8 as it arrives, with no byte order mark. */
export async function* decodeText(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

export interface Line {
  text: string;
  /** Counts from 1, blank lines too. */
  number: number;
}

/**
 * The lines of `source` that are not blank, which end in LF, CRLF or CR. Node's readline has no limit, and
 * also ends a line at U+2028, which JSON leaves raw inside a string.
 */
export async function* splitLines(
  texts: AsyncIterable<string> | Iterable<string>,
  source: string,
  maxMegabytes: number,
): AsyncGenerator<Line> {
  let number = 0;
  let pending = '';
  let afterReturn = false;
  for await (const text of texts) {
    if (text === '') continue;
    const parts = (afterReturn ? text.replace(/^\n/, '') : text).replace(/\r\n?/g, '\n').split('\n');
    afterReturn = text.endsWith('\r');
    parts[0] = pending + parts[0];
    if (parts[0].length > maxMegabytes * 1e6) {
      throw new InputError(`${source}, line ${number + 1}: it is larger than ${maxMegabytes} MB.`);
    }
    pending = parts.pop()!;
    for (const part of parts) {
      number++;
      if (/\S/.test(part)) yield { text: part, number };
    }
  }
  if (/\S/.test(pending)) yield { text: pending, number: number + 1 };
}

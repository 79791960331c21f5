import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../contract/errors.ts';
import { unreadableReason } from '../io/text.ts';

/** UTF-8 text, with no byte order mark and with plain newlines. */
export function readUserFile(path: string, maxMegabytes: number): string {
  try {
    if (statSync(path).size > maxMegabytes * 1e6) throw new Error(`it is over the limit of ${maxMegabytes} MB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new InputError(`Could not read ${path}: ${unreadableReason(error)}.`);
  }
}

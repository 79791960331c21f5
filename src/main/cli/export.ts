import { constants, copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../../contract/errors.ts';
import { isLive } from '../../contract/run.ts';
import { runStatus } from '../../runs/attempts.ts';
import { findRunFolder, readRunRecord } from '../../runs/folder.ts';
import type { CliContext } from './context.ts';

const PEFT_FILES = ['adapter_config.json', 'adapter_model.safetensors'];

export function exportAdapters(context: CliContext, id: string, out: string): void {
  const folder = findRunFolder(context.workspace.runs, id);
  readRunRecord(folder);
  const copies = (existsSync(folder.adapters) ? readdirSync(folder.adapters) : [])
    .map((name) =>
      PEFT_FILES.map((file) => ({ from: join(folder.adapters, name, file), to: resolve(out, name, file) })),
    )
    .filter((adapter) => adapter.every(({ from }) => existsSync(from)))
    .flat();
  if (copies.length === 0)
    throw new InputError(`Run ${folder.id} has no adapters yet: each stage writes its own as it ends.`);
  const taken = copies.find(({ to }) => existsSync(to));
  if (taken) throw new InputError(`${taken.to} exists, and is not overwritten. Give another --out.`);

  try {
    for (const { from, to } of copies) {
      mkdirSync(dirname(to), { recursive: true });
      copyFileSync(from, to, constants.COPYFILE_EXCL);
    }
  } catch (error) {
    throw new InputError(`Could not write to ${out}: ${messageOf(error)}.`);
  }
  if (isLive(runStatus(folder).state))
    context.note(`Run ${folder.id} is still at work: these are its adapters so far.`);
  const files = copies.map(({ to }) => to);
  context.print({ files }, files.join('\n'));
}

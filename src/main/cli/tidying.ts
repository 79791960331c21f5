// Tags and the trash.
import { tagsSchema } from '../../contract/api/runs.ts';
import { InputError } from '../../contract/errors.ts';
import { openLab } from '../lab.ts';
import { discard, emptyTrash, listTrash, restore } from '../trash.ts';
import type { CliContext } from './context.ts';
import { formatTable } from './terminal.ts';

export async function tag(context: CliContext, id: string, given: string[]): Promise<void> {
  const tags = tagsSchema.safeParse(given).data;
  if (!tags) throw new InputError('A run takes up to 20 tags of up to 40 characters.');
  await (await openLab()).tagRun(id, tags);
  context.print({ tags }, tags.join(', ') || 'No tags.');
}

export async function remove(context: CliContext, names: string[], { dataset }: { dataset?: boolean }): Promise<void> {
  const gone = await discard(context.workspace, dataset ? 'datasets' : 'runs', names);
  context.print(
    gone,
    gone.map(({ name }) => `Moved to the trash. Undo with: multi2 trash --restore ${name}`).join('\n'),
  );
}

export function trash(context: CliContext, flags: { restore?: string; empty?: boolean }): void {
  if (flags.restore !== undefined) restore(context.workspace, flags.restore);
  if (flags.empty) emptyTrash(context.workspace);
  const held = listTrash(context.workspace);
  context.print(
    held,
    held.length > 0 ? formatTable(held.map(({ kind, name }) => [kind, name])) : 'The trash is empty.',
  );
}

import type { Discardable } from '../../contract/api/machine.ts';
import type { LabApi } from '../../contract/lab.ts';
import { attempt, toasts } from './toasts.svelte.ts';

/** Asks no question, since it can be undone. `title` names what goes. */
export async function discard(lab: LabApi, kind: Discardable, names: string[], title: string): Promise<void> {
  const tickets = (await lab.discard(kind, names)).map(({ ticket }) => ticket);
  const perform = (): void => void attempt('undo that', (current) => current.restore(tickets));
  toasts.show({ title: `Moved ${title} to the trash`, action: { label: 'Undo', perform } });
}

import type { Dataset } from '../../../contract/dataset.ts';
import { link } from '../../../contract/routes.ts';
import { toasts } from '../../lab/toasts.svelte.ts';
import { go } from '../../navigation.svelte.ts';

/** A person who has gone on to something else meanwhile is told, and not taken away from it. */
export async function openWhenMade(making: Promise<Dataset>): Promise<void> {
  const { name } = await making;
  const perform = (): void => go(link('dataset', { id: name }));
  if (document.querySelector('dialog[open]')) perform();
  else toasts.show({ title: `${name} is ready`, action: { label: 'Open', perform } });
}

import { onDestroy } from 'svelte';
import { messageOf } from '../../contract/errors.ts';
import type { LabApi } from '../../contract/lab.ts';
import { requireLab } from './connection.svelte.ts';
import { toasts } from './toasts.svelte.ts';

/** Something that a button asks of the lab, once at a time. */
export class Action {
  busy = $state(false);
  error = $state<string>();
  /** Whether the component that would show the error has closed. */
  #gone = false;

  constructor() {
    onDestroy(() => (this.#gone = true));
  }

  async perform(request: (lab: LabApi) => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    try {
      await request(requireLab());
    } catch (error) {
      this.error = messageOf(error);
      if (this.#gone) toasts.show({ title: 'That did not work', fault: this.error });
    } finally {
      this.busy = false;
    }
  }
}

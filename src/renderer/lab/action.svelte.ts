import { messageOf } from '../../contract/errors.ts';
import type { LabApi } from '../../contract/lab.ts';
import { requireLab } from './connection.svelte.ts';

/** Something that a button asks of the lab, once at a time. */
export class Action {
  busy = $state(false);
  error = $state<string>();

  async perform(request: (lab: LabApi) => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.error = undefined;
    try {
      await request(requireLab());
    } catch (error) {
      this.error = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}

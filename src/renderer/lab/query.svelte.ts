import { messageOf } from '../../contract/errors.ts';
import type { LabApi, LabChange } from '../../contract/lab.ts';
import { connection, onLabChange } from './connection.svelte.ts';

/**
 * An answer of the lab that stays current for as long as its component lives. It is asked again when the state that
 * `load` reads changes, when the connection returns, and at each change that it `follows`.
 */
export class Query<Value> {
  value = $state.raw<Value>();
  error = $state<string>();
  #attempt = $state(0);

  constructor(load: (lab: LabApi) => Promise<Value>, follows: (change: LabChange) => boolean = () => false) {
    $effect(() => {
      void this.#attempt;
      const lab = connection.api;
      if (!lab) return;
      const ended = new AbortController();
      const refresh = oneAtATime(() => this.#take(load(lab), ended.signal));
      onLabChange((change) => follows(change) && refresh(), ended.signal);
      refresh();
      return () => ended.abort();
    });
  }

  retry(): void {
    this.error = undefined;
    this.#attempt += 1;
  }

  async #take(answer: Promise<Value>, ended: AbortSignal): Promise<void> {
    try {
      const value = await answer;
      if (ended.aborted) return;
      this.value = value;
      this.error = undefined;
    } catch (error) {
      // The shell reports a lost connection, and what is on screen stays.
      if (!ended.aborted && connection.api) this.error = messageOf(error);
    }
  }
}

/** Calls made while `task` is under way merge into one more run of it, so a slow lab is never flooded. */
function oneAtATime(task: () => Promise<void>): () => void {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      await task();
    }
    busy = false;
  };
}

import { CANCELLED } from '../../contract/api/machine.ts';
import { messageOf } from '../../contract/errors.ts';
import type { LabApi } from '../../contract/lab.ts';
import { requireLab } from './connection.svelte.ts';

const SHOWN_MILLISECONDS = 10_000;

export interface Toast {
  title: string;
  /** A fault stays until it is dismissed. */
  fault?: string;
  action?: { label: string; perform(): void };
}

class Toasts {
  shown = $state.raw<Toast[]>([]);

  show(toast: Toast): void {
    if (toast.fault === CANCELLED) return;
    this.shown = [...this.shown.slice(-3), toast];
    if (toast.fault === undefined) setTimeout(() => this.dismiss(toast), SHOWN_MILLISECONDS);
  }

  dismiss(toast: Toast): void {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}
export const toasts = new Toasts();

/** Asks something of the lab that has no form to show its fault in. `what` follows "Could not". */
export async function attempt(what: string, request: (lab: LabApi) => Promise<unknown>): Promise<void> {
  try {
    await request(requireLab());
  } catch (error) {
    toasts.show({ title: `Could not ${what}`, fault: messageOf(error) });
  }
}

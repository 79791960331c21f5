import { CANCELLED, type Chore } from '../contract/api/machine.ts';
import { InputError } from '../contract/errors.ts';

export type OnProgress = (activity: string, done: number, total: number) => void;

export class Chores {
  private readonly open = new Map<number, { chore: Chore; cancel: AbortController }>();
  private count = 0;

  /** Once it is cancelled, `onProgress` throws. */
  async run<Value>(
    title: string,
    work: (onProgress: OnProgress, signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const [chore, cancel] = [{ id: this.count++, title, activity: '', done: 0, total: 0 }, new AbortController()];
    this.open.set(chore.id, { chore, cancel });
    const onProgress: OnProgress = (activity, done, total) => {
      cancel.signal.throwIfAborted();
      Object.assign(chore, { activity, done, total });
    };
    try {
      return await work(onProgress, cancel.signal);
    } catch (error) {
      throw cancel.signal.aborted ? new InputError(CANCELLED) : error;
    } finally {
      this.open.delete(chore.id);
    }
  }

  list(): Chore[] {
    return [...this.open.values()].map(({ chore }) => chore);
  }

  cancel(id: number): void {
    this.open.get(id)?.cancel.abort();
  }
}

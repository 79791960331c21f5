import { askRunner, type Runner } from './runners.ts';

const IDLE_MILLISECONDS = 15 * 60_000;

interface Engagement {
  subject: string;
  runner: Promise<Runner>;
  end(): void;
}

/** A runner that stays between questions, with what it has loaded, until it has been idle for a while. */
export class Consultant {
  private engagement?: Engagement;
  private idle?: NodeJS.Timeout;

  /** onnxruntime never returns a model's memory, so another `subject` gets another process. */
  async ask<Value>(question: (runner: Runner) => Promise<Value>, subject?: string): Promise<Value> {
    const held = this.engagement;
    const unfit = held && ((subject ?? held.subject) !== held.subject || (await held.runner).$closed);
    // Another question may have replaced it meanwhile.
    if (unfit && this.engagement === held) this.dismiss();
    this.engagement ??= this.engage(subject ?? '');
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.dismiss(), IDLE_MILLISECONDS).unref();
    return question(await this.engagement.runner);
  }

  dismiss(): void {
    this.engagement?.end();
    this.engagement = undefined;
  }

  private engage(subject: string): Engagement {
    let end = (): void => undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    const runner = new Promise<Runner>((resolve, reject) => {
      askRunner((started) => {
        resolve(started);
        return ended;
      }).catch(reject);
    });
    runner.catch(() => this.dismiss());
    return { subject, runner, end };
  }
}

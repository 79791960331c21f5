import { EnvironmentFault } from '../../contract/errors.ts';
import type { JvmOptions } from './jvm.ts';
import { Simulator } from './simulator.ts';

export interface Lease {
  simulator: Simulator;
  /** May be called more than once. */
  release(): void;
}

/** Lends a limited number of simulators at once. They start when first needed, are reused, and are replaced when dead. */
export class SimulatorPool {
  private readonly idle: Simulator[] = [];
  private readonly started: Promise<Simulator>[] = [];
  private readonly waiting: (() => void)[] = [];
  private closed = false;

  constructor(
    private readonly options: JvmOptions,
    private freePlaces: number,
  ) {}

  async lease(): Promise<Lease> {
    if (this.freePlaces > 0) this.freePlaces--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    const simulator = await this.take().catch((error: unknown) => {
      this.freePlace();
      throw error;
    });
    let released = false;
    const release = (): void => {
      if (released) return;
      released = true;
      this.idle.push(simulator);
      this.freePlace();
    };
    return { simulator, release };
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const wake of this.waiting.splice(0)) wake();
    await Promise.allSettled(this.started.map(async (simulator) => (await simulator).jvm.stop()));
  }

  private async take(): Promise<Simulator> {
    if (this.closed) throw new EnvironmentFault('ScienceWorld has been closed');
    for (let simulator = this.idle.pop(); simulator; simulator = this.idle.pop()) {
      if (simulator.jvm.alive) return simulator;
    }
    const starting = Simulator.start(this.options);
    this.started.push(starting);
    return starting;
  }

  private freePlace(): void {
    const wake = this.waiting.shift();
    if (wake) wake();
    else this.freePlaces++;
  }
}

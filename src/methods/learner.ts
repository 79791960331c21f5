import type { Stage } from '../contract/experiment.ts';
import type { MetricValues } from '../contract/journal.ts';
import type { Adapter } from '../engine/lora.ts';
import { adamStep, newAdamState, schedule, type AdamState } from '../engine/optimizer.ts';
import type { LossTerm } from '../engine/trainer.ts';
import type { Workbench } from './workbench.ts';

/** One stage's adapter and optimiser. Its state lasts until the loop named after the stage ends. */
export class Learner {
  private readonly state: { adapter: Adapter; adam: AdamState };

  constructor(
    private readonly bench: Workbench,
    private readonly stage: Stage,
    private readonly updates: number,
    start: Adapter,
  ) {
    this.state = bench.checkpoints.keep(stage, 'learner', () => ({ adapter: start, adam: newAdamState(start.length) }));
  }

  get adapter(): Adapter {
    return this.state.adapter;
  }

  get steps(): number {
    return this.state.adam.steps;
  }

  /** One update on the sum of `terms`, logged with the stage's own `metrics`. */
  async update(terms: readonly LossTerm[], metrics: MetricValues = {}): Promise<void> {
    const { trainer, experiment } = this.bench;
    const started = performance.now();
    const { gradient, loss, kl, tokens } = await trainer.gradient(this.adapter, terms);
    const { warmupShare, ...optimizer } = experiment.optimizer;
    const learningRate = experiment[this.stage].learningRate * schedule(this.steps, this.updates, warmupShare);
    const { weights, gradientNorm } = adamStep(this.adapter, gradient, this.state.adam, { ...optimizer, learningRate });
    this.state.adapter = weights;
    this.log({
      loss,
      gradientNorm,
      learningRate,
      kl: kl / terms.flatMap(({ anchor, output }) => (anchor ? output : [])).length,
      tokensPerSecond: (1000 * tokens) / (performance.now() - started),
      memory: process.memoryUsage.rss() / 1e9,
      ...metrics,
    });
    this.bench.journal.progress({ stage: this.stage, activity: 'Training', done: this.steps, total: this.updates });
  }

  /** A value that is undefined for this batch, such as a mean of nothing, is left out. */
  log(metrics: MetricValues): void {
    const values = Object.fromEntries(Object.entries(metrics).filter(([, value]) => Number.isFinite(value)));
    this.bench.journal.metric({ stage: this.stage, step: this.steps, values });
  }
}

import { ROLES, type Role, type Stage } from '../contract/experiment.ts';
import type { MetricValues } from '../contract/journal.ts';
import { adamStep, newAdamState, schedule, type AdamState } from '../engine/optimizer.ts';
import type { LossTerm } from '../engine/trainer.ts';
import { ownerOf, type Agent } from './adapters.ts';
import { sum } from './numbers.ts';
import type { Workbench } from './workbench.ts';

export type Losses = Partial<Record<Role, readonly LossTerm[]>>;

/** One stage's adapters and their optimisers. Its state lasts until the loop named after the stage ends. */
export class Learner {
  private readonly state: { agent: Agent; steps: number; adam: Record<string, AdamState | undefined> };

  constructor(
    private readonly bench: Workbench,
    readonly stage: Stage,
    private readonly updates: number,
    start: Agent,
  ) {
    this.state = bench.checkpoints.keep(stage, 'learner', () => ({ agent: start, steps: 0, adam: {} }));
  }

  get agent(): Agent {
    return this.state.agent;
  }

  get steps(): number {
    return this.state.steps;
  }

  /** One update of each adapter on the sum of its roles' terms, logged with the stage's own `metrics`. */
  async update(losses: Losses, metrics: MetricValues = {}): Promise<void> {
    const { trainer, experiment, journal } = this.bench;
    const { state } = this;
    const started = performance.now();
    const { warmupShare, ...optimizer } = experiment.optimizer;
    const learningRate = experiment[this.stage].learningRate * schedule(state.steps, this.updates, warmupShare);

    const results = [];
    for (const owner of new Set(ROLES.map((role) => ownerOf(experiment, role)))) {
      const roles = ROLES.filter((role) => ownerOf(experiment, role) === owner);
      const terms = roles.flatMap((role) => losses[role] ?? []);
      if (terms.length === 0) continue;
      const adapter = state.agent[roles[0]];
      const { gradient, ...measures } = await trainer.gradient(adapter, terms);
      const adam = (state.adam[owner] ??= newAdamState(adapter.length));
      const { weights, gradientNorm } = adamStep(adapter, gradient, adam, { ...optimizer, learningRate });
      state.agent = { ...state.agent, ...Object.fromEntries(roles.map((role) => [role, weights])) };
      results.push({
        ...measures,
        gradientNorm,
        anchored: sum(terms.map(({ anchor, output }) => (anchor ? output.length : 0))),
      });
    }
    state.steps++;
    this.log({
      loss: sum(results.map(({ loss }) => loss)),
      gradientNorm: Math.hypot(...results.map(({ gradientNorm }) => gradientNorm)),
      learningRate,
      kl: sum(results.map(({ kl }) => kl)) / sum(results.map(({ anchored }) => anchored)),
      tokensPerSecond: (1000 * sum(results.map(({ tokens }) => tokens))) / (performance.now() - started),
      memory: process.memoryUsage.rss() / 1e9,
      ...metrics,
    });
    journal.progress({ stage: this.stage, activity: 'Training', done: state.steps, total: this.updates });
  }

  /** A value that is undefined for this batch, such as a mean of nothing, is left out. */
  log(metrics: MetricValues): void {
    const values = Object.fromEntries(Object.entries(metrics).filter(([, value]) => Number.isFinite(value)));
    this.bench.journal.metric({ stage: this.stage, step: this.steps, values });
  }
}

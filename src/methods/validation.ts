import type { Task } from '../contract/benchmark.ts';
import type { MetricValues } from '../contract/journal.ts';
import { adapterName, learningRoles, type Agent, type RlStage } from './adapters.ts';
import { tunedPlayer } from './agent.ts';
import type { Learner } from './learner.ts';
import { measure, rollOut } from './rollouts.ts';
import type { Workbench } from './workbench.ts';

/** More to log with each point of the learning curve. */
type Probe = (agent: Agent) => Promise<MetricValues>;

/** An RL stage's learning curve, and its best agent. */
export class Validation {
  constructor(
    private readonly bench: Workbench,
    readonly tasks: readonly Task[],
  ) {}

  /** Adds a point, and keeps the agent if it is the stage's best so far; a tie goes to the later. */
  async check(stage: RlStage, learner: Learner, probe?: Probe): Promise<void> {
    const { bench, tasks } = this;
    if (tasks.length === 0) return;
    const { agent, steps: step } = learner;
    const scope = `validate ${stage} at ${step}`;
    return bench.checkpoints.once(scope, async () => {
      const { rollouts } = await rollOut(bench, {
        scope,
        player: tunedPlayer(bench, agent),
        tasks,
        draw: 0,
        label: { stage, split: 'validation', step },
        progress: { stage, activity: 'Validating' },
      });
      const { performance, ...rates } = measure(rollouts);
      learner.log({
        validationPerformance: performance,
        validationEpisodes: rollouts.length,
        ...rates,
        ...(await probe?.(agent)),
      });
      const best = this.best(stage, agent);
      if (performance >= best.performance) Object.assign(best, { performance, agent });
    });
  }

  /** Publishes the stage's last and best adapters, which are the same where there are no tasks. */
  async finish(stage: RlStage, learner: Learner, probe?: Probe): Promise<void> {
    const { bench } = this;
    await this.check(stage, learner, probe);
    for (const role of learningRoles(bench.experiment, stage)) {
      bench.publish(adapterName(bench.experiment, role, stage, 'last'), learner.agent[role]);
      bench.publish(adapterName(bench.experiment, role, stage, 'best'), this.best(stage, learner.agent).agent[role]);
    }
  }

  private best(stage: RlStage, agent: Agent): { performance: number; agent: Agent } {
    return this.bench.checkpoints.keep(stage, 'best', () => ({ performance: -1, agent }));
  }
}

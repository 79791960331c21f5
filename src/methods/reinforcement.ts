// What the offline and the online stage share: the data, the critic, and validation.
import type { Task } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import type { MetricValues } from '../contract/journal.ts';
import { Random } from '../contract/random.ts';
import type { Adapter } from '../engine/lora.ts';
import { schedule } from '../engine/optimizer.ts';
import type { Turn } from '../engine/trainer.ts';
import { balancedByLength, epochs, holdOut, type Stream } from './batches.ts';
import { Critic, type CriticState, type Transition } from './critic.ts';
import { executorName } from './evaluation.ts';
import type { Learner } from './learner.ts';
import { areaUnderCurve, mean } from './numbers.ts';
import { advantageWeight, type Judged } from './objectives.ts';
import { rewardSegments, type RewardedSegment } from './rewards.ts';
import { measure, rollOut } from './rollouts.ts';
import { readTransitions } from './transitions.ts';
import type { Workbench } from './workbench.ts';

const FIT_BATCH = 64;
const SEGMENTS_PER_READ = 20;
const HELD_OUT_SEGMENTS = 40;

export type RlStage = 'offline' | 'online';

export class Reinforcement {
  private readonly critic: Critic;
  private readonly training: RewardedSegment[];
  private readonly heldOut: RewardedSegment[];

  constructor(
    readonly bench: Workbench,
    demonstrations: readonly Episode[],
    private readonly validationTasks: readonly Task[],
  ) {
    const { critic, reward, seed } = bench.experiment;
    this.critic = new Critic(bench.backbone.config.width, critic);
    const { training, heldOut } = holdOut(demonstrations.flatMap((episode) => rewardSegments(episode, reward)));
    this.training = training;
    // Segments with a refused step come first, as the AUC needs both kinds of action.
    const hasRefusal = ({ steps }: RewardedSegment): number => Number(steps.some(({ valid }) => !valid));
    const mixed = new Random(seed, 'held out').shuffled(heldOut);
    this.heldOut = mixed.sort((a, b) => hasRefusal(b) - hasRefusal(a)).slice(0, HELD_OUT_SEGMENTS);
  }

  offlineData(purpose: string): Stream<RewardedSegment> {
    const { data, seed } = this.bench.experiment;
    return balancedByLength(this.training, data.lengthBalance, seed, purpose);
  }

  /** An unfitted critic is noise times β, so it first learns from the warm-up's features, which are read only once. */
  fitCritic(executor: Adapter): Promise<void> {
    const { checkpoints, journal, experiment } = this.bench;
    const { fitSegments, fitUpdates, fitLearningRate } = experiment.critic;
    return checkpoints.once('critic', async () => {
      const transitions = checkpoints.keep('critic', 'transitions', (): Transition[] => []);
      const segments = this.offlineData('critic')(0, fitSegments);
      const reads = Math.ceil(fitSegments / SEGMENTS_PER_READ);
      await checkpoints.repeat('critic features', reads, async (read) => {
        journal.progress({ stage: 'offline', activity: 'Reading features for the critic', done: read, total: reads });
        const part = segments.slice(read * SEGMENTS_PER_READ, (read + 1) * SEGMENTS_PER_READ);
        transitions.push(...(await readTransitions(this.bench, executor, part)));
      });
      checkpoints.keep('run', 'critic', () =>
        this.critic.initialState(transitions, new Random(experiment.seed, 'critic')),
      );
      const batches = epochs(transitions, experiment.seed, 'critic fit');
      await checkpoints.repeat('critic fit', fitUpdates, async (step) => {
        journal.progress({ stage: 'offline', activity: 'Fitting the critic', done: step, total: fitUpdates });
        await this.critic.update(
          this.state,
          batches(step * FIT_BATCH, FIT_BATCH),
          fitLearningRate * schedule(step, fitUpdates, 0.02),
        );
      });
    });
  }

  q(actions: readonly Float32Array[]): Promise<number[]> {
    return this.critic.q(this.state, actions);
  }

  /** Updates the critic on a batch, then gives each action its advantage. `scale` is β or 1 / α, for the log. */
  async judge(
    turns: readonly Turn[],
    transitions: readonly Transition[],
    scale: number,
  ): Promise<{ actions: Judged[]; metrics: MetricValues }> {
    const losses = await this.critic.update(this.state, transitions, this.bench.experiment.critic.learningRate);
    const advantages = await this.critic.advantages(this.state, transitions);
    const [valid, invalid] = byValidity(
      advantages.map((advantage) => advantageWeight(advantage, scale)),
      transitions,
    );
    return {
      actions: turns.map((turn, index) => ({ ...turn, advantage: advantages[index] })),
      metrics: { ...losses, advantage: mean(advantages), invalidWeightRatio: mean(invalid) / mean(valid) },
    };
  }

  /** Adds a point to the learning curve, and keeps the adapter if it is the stage's best so far; a tie goes to the later. */
  validate(stage: RlStage, learner: Learner): Promise<void> {
    const { bench } = this;
    const [executor, step] = [learner.adapter, learner.steps];
    const scope = `validate ${stage} at ${step}`;
    return bench.checkpoints.once(scope, async () => {
      const agent = { planner: await bench.published('planner'), executor };
      const label = { stage, split: 'validation', step };
      const { rollouts } = await rollOut(bench, {
        scope,
        agent,
        tasks: this.validationTasks,
        draw: 0,
        label,
        activity: 'Validating',
      });
      const { performance, ...rates } = measure(rollouts);
      const transitions = await readTransitions(bench, executor, this.heldOut);
      const criticAuc = areaUnderCurve(
        ...byValidity(await this.critic.advantages(this.state, transitions), transitions),
      );
      learner.log({ validationPerformance: performance, criticAuc, ...rates });
      const best = this.best(stage, learner);
      if (performance >= best.performance) Object.assign(best, { performance, executor });
    });
  }

  async finish(stage: RlStage, learner: Learner): Promise<void> {
    await this.validate(stage, learner);
    this.bench.publish(executorName(stage, 'last'), learner.adapter);
    this.bench.publish(executorName(stage, 'best'), this.best(stage, learner).executor);
  }

  private best(stage: RlStage, learner: Learner): { performance: number; executor: Adapter } {
    return this.bench.checkpoints.keep(stage, 'best', () => ({ performance: -1, executor: learner.adapter }));
  }

  /** One critic lasts the whole run: the online stage goes on from the offline one's. */
  private get state(): CriticState {
    return this.bench.checkpoints.keep<CriticState>('run', 'critic', () => {
      throw new Error('The critic is used before it is fitted');
    });
  }
}

/** The values of valid actions, and those of invalid ones. */
function byValidity(values: readonly number[], transitions: readonly Transition[]): [number[], number[]] {
  const of = (valid: boolean): number[] => values.filter((_, index) => transitions[index].valid === valid);
  return [of(true), of(false)];
}

import type { Episode } from '../contract/episode.ts';
import type { Role } from '../contract/experiment.ts';
import type { MetricValues } from '../contract/journal.ts';
import { Random } from '../contract/random.ts';
import type { Adapter } from '../engine/lora.ts';
import { schedule } from '../engine/optimizer.ts';
import type { Turn } from '../engine/trainer.ts';
import { epochs, holdOut, type Stream } from './batches.ts';
import type { Corpus } from './corpus.ts';
import { Critic, type CriticState, type Transition } from './critic.ts';
import { areaUnderCurve, mean } from './numbers.ts';
import { advantageWeight, type Judged } from './objectives.ts';
import type { RewardedSegment } from './rewards.ts';
import { digest } from './session.ts';
import { readTransitions, readWithEarlyEnds } from './transitions.ts';
import type { Workbench } from './workbench.ts';

const FIT_BATCH = 64;
const ROWS_PER_READ = 20;
const HELD_OUT_SEGMENTS = 40;

/** A role under RL: its offline data, and the critic that it keeps through both stages. */
export class Pupil {
  /** The name under which the run keeps the critic. */
  readonly criticName: string;
  private readonly critic: Critic;
  private readonly training: RewardedSegment[];
  private readonly heldOut: RewardedSegment[];
  private readonly dataStamp: string;

  constructor(
    private readonly bench: Workbench,
    private readonly corpus: Corpus,
    readonly role: Role,
    episodes: readonly Episode[],
  ) {
    const { critic, seed, reward } = bench.experiment;
    this.criticName = `${role}'s critic`;
    this.critic = new Critic(bench.backbone.config.width, critic);
    const own = episodes === corpus.demonstrations ? [] : episodes.map(({ segments }) => digest(segments));
    this.dataStamp = digest([corpus.stamp, reward, own]);
    const { training, heldOut } = holdOut(corpus.rowsOf(role, episodes));
    this.training = training;
    // Rows with a refused step come first, as the AUC needs both kinds of action.
    const hasRefusal = ({ steps }: RewardedSegment): number => Number(steps.some(({ valid }) => !valid));
    const mixed = new Random(seed, 'held out').shuffled(heldOut);
    this.heldOut = mixed
      .sort((a, b) => hasRefusal(b) - hasRefusal(a))
      .slice(0, corpus.rowsFor(role, HELD_OUT_SEGMENTS));
  }

  /** What a stage that uses this pupil depends on. */
  get inputs(): unknown {
    return [this.dataStamp, this.bench.experiment.critic, this.state];
  }

  offlineData(purpose: string): Stream<RewardedSegment> {
    return this.corpus.stream(this.role, purpose, () => this.training);
  }

  /** An unfitted critic is noise times β, so it first learns from the warm-up's features, which are read only once. */
  fitCritic(adapter: Adapter): Promise<void> {
    const { bench, criticName: scope } = this;
    const { checkpoints, journal, experiment } = bench;
    const { fitSegments, fitUpdates, fitLearningRate } = experiment.critic;
    return bench.shared(scope, { inputs: [this.dataStamp, experiment.critic, adapter], kept: [scope] }, async () => {
      const transitions = checkpoints.keep(scope, 'transitions', (): Transition[] => []);
      const rows = this.offlineData('critic')(0, this.corpus.rowsFor(this.role, fitSegments));
      const reads = Math.ceil(rows.length / ROWS_PER_READ);
      await checkpoints.repeat(`${scope}: features`, reads, async (read) => {
        journal.progress({ stage: 'offline', activity: `Reading features for the ${scope}`, done: read, total: reads });
        const part = rows.slice(read * ROWS_PER_READ, (read + 1) * ROWS_PER_READ);
        transitions.push(...(await readWithEarlyEnds(bench, adapter, part)));
      });
      checkpoints.keep('run', scope, () =>
        this.critic.initialState(transitions, new Random(experiment.seed, 'critic')),
      );
      const batches = epochs(transitions, experiment.seed, 'critic fit');
      await checkpoints.repeat(`${scope}: fit`, fitUpdates, async (step) => {
        journal.progress({ stage: 'offline', activity: `Fitting the ${scope}`, done: step, total: fitUpdates });
        const rate = fitLearningRate * schedule(step, fitUpdates, 0.02);
        await this.critic.update(this.state, batches(step * FIT_BATCH, FIT_BATCH), rate);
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
    const weights = advantages.map((advantage) => advantageWeight(advantage, scale));
    const [valid, invalid] = byValidity(weights, transitions);
    return {
      actions: turns.map((turn, index) => ({ ...turn, advantage: advantages[index] })),
      metrics:
        this.role === 'planner'
          ? { plannerQLoss: losses.qLoss, plannerAdvantage: mean(advantages) }
          : { ...losses, advantage: mean(advantages), invalidWeightRatio: mean(invalid) / mean(valid) },
    };
  }

  /** How well the advantage tells valid actions from invalid ones, on rows that the critic never saw. */
  async heldOutAuc(adapter: Adapter): Promise<number> {
    const transitions = await readTransitions(this.bench, adapter, this.heldOut);
    return areaUnderCurve(...byValidity(await this.critic.advantages(this.state, transitions), transitions));
  }

  private get state(): CriticState {
    return this.bench.checkpoints.keep<CriticState>('run', this.criticName, () => {
      throw new Error('The critic is used before it is fitted');
    });
  }
}

/** The values of valid actions, and those of invalid ones. */
function byValidity(values: readonly number[], transitions: readonly Transition[]): [number[], number[]] {
  const of = (valid: boolean): number[] => values.filter((_, index) => transitions[index].valid === valid);
  return [of(true), of(false)];
}

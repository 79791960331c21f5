// What the offline and the online stage share: which role learns how, and from what.
import type { Task } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import type { Role } from '../contract/experiment.ts';
import type { MetricValues } from '../contract/journal.ts';
import type { LossTerm } from '../engine/trainer.ts';
import { adapterNames, learningRoles, type Agent, type RlStage } from './adapters.ts';
import { tunedPlayer } from './agent.ts';
import { epochs } from './batches.ts';
import type { Corpus } from './corpus.ts';
import { Learner, type Losses } from './learner.ts';
import { imitationLoss } from './objectives.ts';
import { Pupil } from './pupil.ts';
import { rollOut } from './rollouts.ts';
import type { Validation } from './validation.ts';
import type { Workbench } from './workbench.ts';

export interface Lesson {
  terms: LossTerm[];
  metrics: MetricValues;
}

const OWN_PLANS = "the warm-up's plans";

/** An expert's plans never fail, so half of a planner's offline data is what the warm-up agent really did. */
async function withOwnPlans(
  bench: Workbench,
  { demonstrations }: Corpus,
  training: readonly Task[],
): Promise<Episode[]> {
  const { seed, offline } = bench.experiment;
  const agent = await bench.agent('warmup');
  const tasks = epochs(training, seed, OWN_PLANS)(0, offline.plannerRollouts);
  const own = (): Episode[] => bench.checkpoints.keep('run', OWN_PLANS, (): Episode[] => []);
  await bench.shared(OWN_PLANS, { inputs: [agent, tasks], kept: [OWN_PLANS] }, async () => {
    const { rollouts } = await rollOut(bench, {
      scope: OWN_PLANS,
      player: tunedPlayer(bench, agent),
      tasks,
      draw: -1,
      label: { stage: 'warmup', split: 'train', step: 0 },
      progress: { stage: 'offline', activity: "Gathering the planner's own plans" },
    });
    own().push(...rollouts);
  });
  return demonstrations.flatMap((episode, index) => [episode, own()[index % own().length]]);
}

export class Reinforcement {
  private constructor(
    readonly bench: Workbench,
    readonly corpus: Corpus,
    private readonly validation: Validation,
    private readonly pupils: readonly Pupil[],
  ) {}

  /** Fits a critic for each role that either stage trains by RL. */
  static async prepare(
    bench: Workbench,
    corpus: Corpus,
    validation: Validation,
    training: readonly Task[],
  ): Promise<Reinforcement> {
    const { experiment } = bench;
    const roles = (['offline', 'online'] as const).flatMap((stage) =>
      learningRoles(experiment, stage).filter((role) => experiment[stage][role] === 'rl'),
    );
    const pupils: Pupil[] = [];
    for (const role of [...new Set(roles)].sort()) {
      const episodes = role === 'planner' ? await withOwnPlans(bench, corpus, training) : corpus.demonstrations;
      const pupil = new Pupil(bench, corpus, role, episodes);
      await pupil.fitCritic((await bench.agent('warmup'))[role]);
      pupils.push(pupil);
    }
    return new Reinforcement(bench, corpus, validation, pupils);
  }

  pupilsOf(stage: RlStage): Pupil[] {
    return this.pupils.filter(({ role }) => this.bench.experiment[stage][role] === 'rl');
  }

  /** Runs a stage from `start`, unless no role learns in it. `more` is what it depends on beyond its own settings. */
  async stage(
    stage: RlStage,
    { start, updates, more }: { start: Agent; updates: number; more?: unknown },
    train: (learner: Learner) => Promise<void>,
  ): Promise<void> {
    const { bench, corpus, validation } = this;
    const { experiment } = bench;
    if (learningRoles(experiment, stage).length === 0) return;
    const pupils = this.pupilsOf(stage);
    const inputs = [
      start,
      experiment[stage],
      corpus.stamp,
      validation.tasks,
      pupils.map((pupil) => pupil.inputs),
      more,
    ];
    const yields = { adapters: adapterNames(experiment, stage), kept: pupils.map(({ criticName }) => criticName) };
    await bench.shared(stage, { inputs, ...yields }, async () => {
      const learner = new Learner(bench, stage, updates, start);
      await train(learner);
      await validation.finish(stage, learner, (agent) => this.probe(stage, agent));
    });
  }

  validate(stage: RlStage, learner: Learner): Promise<void> {
    return this.validation.check(stage, learner, (agent) => this.probe(stage, agent));
  }

  /** One update: `reinforce` gives the loss of each role under RL, and a role under SFT goes on imitating. */
  async update(stage: RlStage, learner: Learner, reinforce: (pupil: Pupil) => Promise<Lesson>): Promise<void> {
    const losses: Losses = {};
    const metrics: MetricValues = {};
    for (const role of learningRoles(this.bench.experiment, stage)) {
      const pupil = this.pupilsOf(stage).find((candidate) => candidate.role === role);
      const lesson = pupil && (await reinforce(pupil));
      const count = this.batchSize(stage, role);
      losses[role] = lesson?.terms ?? imitationLoss(this.corpus.lessons(role, stage)(learner.steps * count, count));
      Object.assign(metrics, lesson?.metrics);
    }
    await learner.update(losses, metrics);
  }

  batchSize(stage: RlStage, role: Role): number {
    return this.corpus.rowsFor(role, this.bench.experiment[stage].batchSize);
  }

  private async probe(stage: RlStage, { executor }: Agent): Promise<MetricValues> {
    const pupil = this.pupilsOf(stage).find(({ role }) => role === 'executor');
    return { criticAuc: await pupil?.heldOutAuc(executor) };
  }
}

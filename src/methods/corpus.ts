// Episodes as each role learns from them.
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { Role } from '../contract/experiment.ts';
import { Random } from '../contract/random.ts';
import type { Turn } from '../engine/trainer.ts';
import { balancedByLength, epochs, type Stream } from './batches.ts';
import { mean } from './numbers.ts';
import { plannerSegment, rewardSegments, type RewardedSegment } from './rewards.ts';
import { stepsOf } from './rollouts.ts';
import { digest } from './session.ts';
import type { Workbench } from './workbench.ts';

const hasSoundStep = ({ steps }: RewardedSegment): boolean => steps.some(({ mistake }) => !mistake);

const holdsPlan = ({ steps, episode }: RewardedSegment, index: number): boolean =>
  episode?.segments[index].plan !== undefined || index === steps.findIndex(({ mistake }) => !mistake);

/** For an agent with no planner: the task is the one sub-goal, and a recorded sub-goal's rewards mean nothing. */
function flattened(episode: Episode): Episode {
  const steps = stepsOf(episode).map((step) => ({ ...step, finished: undefined, reward: undefined }));
  const observation = episode.segments.at(0)?.observation ?? '';
  return { ...episode, segments: [{ subgoal: episode.task, observation, steps, met: episode.score >= 1 }] };
}

export class Corpus {
  /** Changes with the demonstrations, and with how they are sampled. */
  readonly stamp: string;
  private readonly segmentsPerEpisode: number;
  /** A stream shuffles all its rows as it starts, so each is made once. */
  private readonly streams = new Map<string, Stream<RewardedSegment>>();

  constructor(
    private readonly bench: Workbench,
    readonly demonstrations: readonly Episode[],
  ) {
    this.stamp = digest([
      demonstrations.map(digest),
      bench.experiment.data.lengthBalance,
      bench.experiment.planner.wholeShare,
    ]);
    this.segmentsPerEpisode = mean(demonstrations.map(({ segments }) => segments.length));
    const roles: Role[] = bench.experiment.roles === 'single' ? ['executor'] : ['planner', 'executor'];
    if (roles.every((role) => this.rowsOf(role, demonstrations).some(hasSoundStep))) return;
    throw new InputError('The training data has nothing to imitate: it is empty, or all of it is marked as mistakes.');
  }

  /** An executor's row is a segment, and a planner's an episode. */
  rowsOf(role: Role, episodes: readonly Episode[]): RewardedSegment[] {
    const { reward, roles } = this.bench.experiment;
    if (role === 'planner') return episodes.map(plannerSegment);
    return episodes.flatMap((episode) => rewardSegments(roles === 'single' ? flattened(episode) : episode, reward));
  }

  /** How many of a role's rows span about as many steps as so many segments do. */
  rowsFor(role: Role, segments: number): number {
    if (!this.takesEpisodes(role)) return segments;
    return Math.max(2, Math.ceil(segments / this.segmentsPerEpisode));
  }

  /** A role has one stream for each purpose, so `rows` is asked only the first time. */
  stream(role: Role, purpose: string, rows: () => readonly RewardedSegment[]): Stream<RewardedSegment> {
    const { seed, data } = this.bench.experiment;
    const stream =
      this.streams.get(`${role} ${purpose}`) ??
      (this.takesEpisodes(role)
        ? epochs(rows(), seed, purpose)
        : balancedByLength(rows(), data.lengthBalance, seed, purpose));
    this.streams.set(`${role} ${purpose}`, stream);
    return stream;
  }

  /** Turns to imitate. Mistakes stay in the contexts, so that recovery is learnt, but carry no loss. */
  lessons(role: Role, purpose: string): Stream<Turn> {
    const rows = this.stream(role, purpose, () => this.rowsOf(role, this.demonstrations).filter(hasSoundStep));
    const { contexts, experiment } = this.bench;
    const isWhole = (place: number): boolean =>
      role === 'executor' || new Random(experiment.seed, 'whole', place).float() < experiment.planner.wholeShare;
    return (start, count) =>
      rows(start, count).flatMap((row, offset) => {
        const isTaught = (index: number): boolean =>
          !row.steps[index].mistake && (isWhole(start + offset) || holdsPlan(row, index));
        return contexts.turns(row).filter((_, index) => isTaught(index));
      });
  }

  private takesEpisodes(role: Role): boolean {
    return role === 'planner' || this.bench.experiment.roles === 'single';
  }
}

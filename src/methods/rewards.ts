import type { Episode, Segment } from '../contract/episode.ts';
import type { Experiment } from '../contract/experiment.ts';

/** A segment as RL sees it: an episode of its own, with a reward for each step. */
export interface RewardedSegment extends Segment {
  rewards: number[];
  /** Set when the steps stand for this episode's sub-goals. */
  episode?: Episode;
}

/** One meaning of reward for demonstrations and rollouts alike. Segments with no step are left out. */
export function rewardSegments(
  episode: Episode,
  { invalidPenalty, loopPenalty }: Experiment['reward'],
): RewardedSegment[] {
  const segments = episode.segments.filter(({ steps }) => steps.length > 0);
  const scoreAfter = (index: number): number =>
    segments[Math.min(index, segments.length - 1)]?.steps.at(-1)?.score ?? 0;

  return segments.map((segment, index) => {
    const { steps } = segment;
    const start = scoreAfter(index - 1);
    const met = segment.met ?? Math.max(scoreAfter(index), scoreAfter(index + 1)) > start;
    // A segment that ran into a step limit earns nothing, even if its sub-goal happens to hold.
    const endedWell = steps[steps.length - 1].finished === true || scoreAfter(index) >= 1;
    const rewards = steps.map((step, place) => {
      const gain = step.score - (place === 0 ? start : steps[place - 1].score);
      const success = place === steps.length - 1 && met && endedWell ? 1 : 0;
      const penalty = (step.valid ? 0 : invalidPenalty) + (step.looping ? loopPenalty : 0);
      return step.reward ?? success + gain - penalty;
    });
    return { ...segment, rewards };
  });
}

/** The planner's view, one level up: the task is its sub-goal, each sub-goal an action, and the reward the environment's. */
export function plannerSegment(episode: Episode): RewardedSegment {
  let score = 0;
  const rewards: number[] = [];
  const steps = episode.segments.map(({ subgoal, observation, steps: taken, met, mistake }) => {
    const after = taken.at(-1)?.score ?? score;
    rewards.push(after - score);
    score = after;
    return { command: subgoal, observation, score, valid: met !== false, mistake };
  });
  return { subgoal: episode.task, observation: '', steps, rewards, episode };
}

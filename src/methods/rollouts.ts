import type { Environment, Task } from '../contract/benchmark.ts';
import { CONCURRENT_EPISODES } from '../contract/compute.ts';
import type { Episode, Rollout, Step } from '../contract/episode.ts';
import { EnvironmentFault } from '../contract/errors.ts';
import type { Evaluation, Progress, RecordedRollout } from '../contract/journal.ts';
import { seedOf } from '../contract/random.ts';
import type { Decoder, Generation } from '../engine/decoding/decoder.ts';
import { runInLockstep, type Generate } from '../engine/decoding/lockstep.ts';
import { mean } from './numbers.ts';
import { digest, type Session } from './session.ts';

const ATTEMPTS_AFTER_FAULTS = 3;

/** What an agent gets for one task. */
export interface Seat {
  task: Task;
  /** A fresh environment. It closes the one that it gave before. */
  open(): Promise<Environment>;
  generate: Generate;
  /** The seed of a speaker's next call. */
  nextSeed(speaker: string): number;
}

export interface Player {
  play(seat: Seat): Promise<Omit<Rollout, 'taskId'>>;
  /** Absent for a model that runs elsewhere. */
  decoder?: Decoder;
  concurrency?: number;
}

export interface RolloutPlan {
  /** The loop under which finished episodes are kept, so that a resumed run does not play them again. */
  scope: string;
  player: Player;
  /** A task that is listed again gets other random numbers. */
  tasks: readonly Task[];
  /** Agents with the same draw get the same random numbers on a task, which makes their comparison a paired one. */
  draw: number;
  label: Pick<RecordedRollout, 'stage' | 'split' | 'step'>;
  progress: Pick<Progress, 'stage' | 'activity'>;
}

export interface Played {
  rollouts: Rollout[];
  faults: Evaluation['faults'];
}

const NO_DECODER = { room: Infinity, generate: () => Promise.reject(new Error('This agent has no local model')) };

async function playTask(session: Session, plan: RolloutPlan, index: number, generate: Generate): Promise<Rollout> {
  const task = plan.tasks[index];
  const repeat = index - plan.tasks.indexOf(task);
  const calls = new Map<string, number>();
  let environment: Environment | undefined;
  const close = async (): Promise<void> => {
    await environment?.close?.();
    environment = undefined;
  };
  const seat: Seat = {
    task,
    generate,
    async open() {
      await close();
      return (environment = await session.benchmark.open(task));
    },
    nextSeed(speaker) {
      const call = calls.get(speaker) ?? 0;
      calls.set(speaker, call + 1);
      return seedOf(session.experiment.seed, plan.draw, task.id, repeat, speaker, call);
    },
  };
  return { taskId: task.id, ...(await plan.player.play(seat).finally(close)) };
}

/** Answers by the hash of their request, whose seed tells an episode's calls apart. */
type Answers = Map<string, Generation>;

/** A wave of episodes can take far longer than the time between checkpoints, so a resume replays them from their answers. */
function remembering(generate: Generate, answers: Answers): Generate {
  return async (adapter, request) => {
    const key = digest(request);
    if (!answers.has(key)) answers.set(key, await generate(adapter, request));
    return answers.get(key)!;
  };
}

/** Plays each task once. Only a broken environment earns a second attempt, with the same random numbers. */
export async function rollOut(session: Session, plan: RolloutPlan): Promise<Played> {
  const { journal, benchmark, checkpoints } = session;
  const { tasks, label, player } = plan;
  const outcomes = checkpoints.keep(plan.scope, `rollouts ${label.step}`, () => new Map<number, Rollout | string>());
  // The environment may have been mended since the checkpoint.
  for (const [index, outcome] of outcomes) if (typeof outcome === 'string') outcomes.delete(index);
  const underWay = checkpoints.keep(plan.scope, `answers ${label.step}`, () => new Map<number, Answers>());
  const report = (): void => journal.progress({ ...plan.progress, done: outcomes.size, total: tasks.length });
  const play = async (index: number, generate: Generate): Promise<void> => {
    const answers: Answers = underWay.get(index) ?? new Map();
    underWay.set(index, answers);
    for (let attempt = 1; !outcomes.has(index); attempt++) {
      try {
        const rollout = await playTask(session, plan, index, remembering(generate, answers));
        outcomes.set(index, rollout);
        journal.rollout({ ...rollout, ...label });
      } catch (error) {
        if (!(error instanceof EnvironmentFault)) throw error;
        if (attempt === ATTEMPTS_AFTER_FAULTS) outcomes.set(index, error.message);
      }
    }
    underWay.delete(index);
    report();
  };

  report();
  const jobs = tasks.map((_, index) => (generate: Generate) => play(index, generate));
  const concurrency = Math.min(player.concurrency ?? CONCURRENT_EPISODES, benchmark.concurrency ?? Infinity);
  await runInLockstep(
    player.decoder ?? NO_DECODER,
    jobs,
    concurrency,
    player.decoder ? Math.floor(concurrency / 4) : concurrency,
  );
  player.decoder?.release();

  const played: Played = { rollouts: [], faults: [] };
  tasks.forEach((task, index) => {
    const outcome = outcomes.get(index) ?? '';
    if (typeof outcome === 'string') played.faults.push({ taskId: task.id, message: outcome });
    else played.rollouts.push(outcome);
  });
  const worked = tasks.find((_, index) => typeof outcomes.get(index) === 'object');
  if (played.faults.length > 0 && !(worked && (await stillOpens(session, worked)))) {
    checkpoints.save();
    throw new EnvironmentFault(
      `The environment is down. Mend it and resume: finished episodes are kept. Its fault: ${played.faults[0].message}`,
    );
  }
  return played;
}

/** Tells an environment that has died from one that breaks on a few tasks. */
async function stillOpens({ benchmark }: Session, task: Task): Promise<boolean> {
  try {
    await (await benchmark.open(task)).close?.();
    return true;
  } catch (error) {
    if (error instanceof EnvironmentFault) return false;
    throw error;
  }
}

export const stepsOf = ({ segments }: Episode): Step[] => segments.flatMap(({ steps }) => steps);

/** Performance is from 0 to 100, over all episodes, those that scored nothing included. */
export function measure(rollouts: readonly Rollout[]): { performance: number; invalidRate: number; loopRate: number } {
  const steps = rollouts.flatMap(stepsOf);
  return {
    performance: 100 * mean(rollouts.map(({ score }) => score)),
    invalidRate: mean(steps.map(({ valid }) => Number(!valid))),
    loopRate: mean(steps.map(({ looping }) => Number(looping ?? false))),
  };
}

import type { DemonstrationOptions, Environment } from '../../contract/benchmark.ts';
import type { Episode, Move, Segment, Step } from '../../contract/episode.ts';
import { Random } from '../../contract/random.ts';
import { execute } from './executor.ts';
import { plan } from './expert.ts';
import { isChoice, verbOf } from './subgoals.ts';

/** The agent's default limit for a sub-goal, which only endless waiting reaches. */
const SUBGOAL_STEPS = 20;
const UNKNOWN_VERBS = ['find', 'fetch', 'select', 'check', 'reach'];
const UNKNOWN_THINGS = ['it', 'the target', 'next room', 'the answer'];

/** A slip of the kind that a small model makes. The simulator refuses these without advancing its clock. */
function slip(command: string, random: Random): string {
  const verb = verbOf(command);
  const rest = command.slice(verb.length);
  return random.pick([
    `${random.pick(UNKNOWN_VERBS)}${rest}`,
    `${verb} ${random.pick(UNKNOWN_THINGS)}`,
    `${command}, then ${verb}`,
  ]);
}

/** Plays the expert through an episode, with seeded mistakes in both roles. */
export async function demonstrate(
  taskId: string,
  environment: Environment,
  { seed, mistakeRate }: DemonstrationOptions,
): Promise<Episode> {
  const random = new Random(seed, 'scienceworld mistakes', taskId);
  const errs = (): boolean => random.float() < mistakeRate;
  const { task } = environment;
  const segments: Segment[] = [];
  let { observation } = environment;
  let [score, over] = [0, false];

  async function take(move: Move): Promise<Step> {
    const { done, ...outcome } = await environment.step(move.command);
    [observation, score, over] = [outcome.observation, outcome.score, done];
    return { ...move, ...outcome };
  }

  async function carryOut(start: Pick<Segment, 'plan' | 'subgoal' | 'mistake'>): Promise<void> {
    const steps: Step[] = [];
    segments.push({ ...start, observation, steps });
    const moves = execute(start.subgoal);
    for (let move = moves.next(); !move.done && !over && steps.length < SUBGOAL_STEPS; move = moves.next(observation)) {
      const { command } = move.value;
      // Anything but a number would cancel the question that a choice answers.
      if (errs() && !isChoice(command)) {
        steps.push({ ...(await take({ command: slip(command, random), finished: false })), mistake: true });
      }
      steps.push(await take(move.value));
    }
  }

  const planner = plan(task, observation);
  const notes: string[] = [];
  for (let next = planner.next(); !next.done && !over; next = planner.next(observation)) {
    if ('note' in next.value) {
      notes.push(next.value.note);
      continue;
    }
    const { subgoal, blunder } = next.value;
    const written = notes.length > 0 ? { plan: notes.splice(0).join('\n') } : {};
    if (blunder && errs()) await carryOut({ ...written, subgoal: blunder, mistake: true });
    await carryOut({ ...written, subgoal });
  }
  return { taskId, task, segments, score: Math.max(0, score) };
}

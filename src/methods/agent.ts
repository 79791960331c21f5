import type { Environment } from '../contract/benchmark.ts';
import type { Rollout, Segment, Step, Usage } from '../contract/episode.ts';
import type { Experiment } from '../contract/experiment.ts';
import { parseAction, parseSubgoal, type Context, type Contexts } from './context.ts';

export type Role = 'planner' | 'executor';

export interface Reply {
  text: string;
  tokens: number[];
  /** False when the output hit its token limit. */
  ended: boolean;
  computed: number;
}

/** Samples a role's output. */
export type Speak = (role: Role, prompt: readonly number[]) => Promise<Reply>;

const UNPARSEABLE = 'That is not a command followed by "; True" or "; False".';

/** Tells whether each step is a loop: the same command from the same observation, with no progress in between. */
function loopWatcher(environment: Environment): (observation: string, step: Step) => boolean {
  const tried = new Set<string>();
  const states = new Set([environment.state?.()]);
  let best = 0;
  return (observation, { command, score }) => {
    const [attempt, state] = [JSON.stringify([observation, command]), environment.state?.()];
    if (score > best || !states.has(state)) tried.clear();
    best = Math.max(best, score);
    states.add(state);
    return tried.size === tried.add(attempt).size;
  };
}

/** The Multi² loop: the planner writes a sub-goal, and the executor acts on it until it says True. Nothing is repaired. */
export async function playEpisode(
  environment: Environment,
  speak: Speak,
  contexts: Contexts,
  { maxSteps, maxSubgoalSteps }: Experiment['agent'],
): Promise<Omit<Rollout, 'taskId'>> {
  const usage: Usage = { tokens: 0, computedTokens: 0, truncatedCalls: 0 };
  const ask = async (role: Role, { prompt, truncated }: Context): Promise<Reply> => {
    const reply = await speak(role, prompt);
    usage.tokens += prompt.length + reply.tokens.length;
    usage.computedTokens += reply.computed;
    usage.truncatedCalls += Number(truncated);
    return reply;
  };
  const isLoop = loopWatcher(environment);
  const { task } = environment;
  const segments: Segment[] = [];
  let now = { observation: environment.observation, score: 0, done: false, valid: true };
  let stepsLeft = maxSteps;
  const goesOn = (): boolean => !now.done && stepsLeft > 0;

  while (goesOn()) {
    const plan = await ask('planner', contexts.planner(task, segments, now.observation));
    const segment: Segment = {
      ...parseSubgoal(plan.text),
      tokens: plan.tokens,
      observation: now.observation,
      steps: [],
    };
    segment.hint = environment.hint?.(segment.subgoal);
    const wasMet = environment.judge?.(segment.subgoal);

    while (goesOn() && segment.steps.length < maxSubgoalSteps && !segment.steps.at(-1)?.finished) {
      const { text, tokens, ended } = await ask('executor', contexts.executor(segment, segment.steps.length));
      const action = ended ? parseAction(text) : undefined;
      const before = now.observation;
      now = action ? await environment.step(action.command) : { ...now, observation: UNPARSEABLE, valid: false };
      const step = {
        command: text,
        ...action,
        tokens,
        observation: now.observation,
        score: now.score,
        valid: now.valid,
      };
      segment.steps.push({ ...step, looping: isLoop(before, step) });
      stepsLeft--;
    }
    segments.push({ ...segment, met: segment.subgoal !== '' && plan.ended && wasMet?.() });
  }
  return { task, segments, score: Math.max(0, now.score), usage };
}

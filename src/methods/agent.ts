// The loops of the tuned methods.
import type { Environment } from '../contract/benchmark.ts';
import type { Rollout, Segment, Step } from '../contract/episode.ts';
import type { Experiment, Role } from '../contract/experiment.ts';
import type { Agent } from './adapters.ts';
import { parseAction, parseSubgoal, type Context, type Contexts } from './context.ts';
import { Play, TokenCounter } from './play.ts';
import type { Player, Seat } from './rollouts.ts';
import type { Workbench } from './workbench.ts';

export interface Reply {
  text: string;
  tokens: number[];
  /** False when the output hit its token limit. */
  ended: boolean;
  computed: number;
}

/** Samples a role's output. */
export type Speak = (role: Role, prompt: readonly number[]) => Promise<Reply>;

type Loop = (
  environment: Environment,
  speak: Speak,
  contexts: Contexts,
  settings: Experiment['agent'],
) => Promise<Omit<Rollout, 'taskId'>>;

const UNPARSEABLE = 'That is not a command followed by "; True" or "; False".';
const UNENDED = 'That is too long for a command.';

async function ask(speak: Speak, counter: TokenCounter, role: Role, { prompt, truncated }: Context): Promise<Reply> {
  const reply = await speak(role, prompt);
  counter.add(prompt.length + reply.tokens.length, reply.computed, truncated);
  return reply;
}

/** The step that an executor's output comes to. A `flat` one writes no flag. */
export async function executorStep(play: Play, { text, tokens, ended }: Reply, flat: boolean): Promise<Step> {
  if (flat) return { ...(ended ? await play.act(text.trim()) : play.refuse(text, UNENDED)), tokens };
  const action = ended ? parseAction(text) : undefined;
  return { ...(action ? await play.act(action.command) : play.refuse(text, UNPARSEABLE)), ...action, tokens };
}

/** The Multi² loop: the planner writes a sub-goal, and the executor acts on it until it says True. Nothing is repaired. */
export const playEpisode: Loop = async (environment, speak, contexts, settings) => {
  const [play, counter] = [new Play(environment, settings), new TokenCounter()];
  const { task } = environment;
  const segments: Segment[] = [];
  while (play.goesOn) {
    const { observation } = play;
    const plan = await ask(speak, counter, 'planner', contexts.planner(task, segments, observation));
    const segment: Segment = { ...parseSubgoal(plan.text), tokens: plan.tokens, observation, steps: [] };
    const { subgoal, steps } = segment;
    segment.hint = environment.hint?.(subgoal);
    const wasMet = environment.judge?.(subgoal);

    while (play.goesOn && steps.length < settings.maxSubgoalSteps && !steps.at(-1)?.finished) {
      const reply = await ask(speak, counter, 'executor', contexts.executor(segment, steps.length));
      steps.push(await executorStep(play, reply, false));
    }
    segments.push({ ...segment, met: subgoal !== '' && plan.ended && wasMet?.() });
  }
  return { task, segments, score: play.score, usage: counter.usage };
};

/** One policy that sees the task and the history, and writes no flag. The episode is one segment. */
export const playFlat: Loop = async (environment, speak, contexts, settings) => {
  const [play, counter] = [new Play(environment, settings), new TokenCounter()];
  const { task, observation } = environment;
  const segment: Segment = { subgoal: task, observation, steps: [] };
  while (play.goesOn) {
    const context = contexts.executor(segment, segment.steps.length);
    segment.steps.push(await executorStep(play, await ask(speak, counter, 'executor', context), true));
  }
  return { task, segments: [{ ...segment, met: play.score >= 1 }], score: play.score, usage: counter.usage };
};

/** Samples `maxTokens` at most, with the settings that all methods share. */
export async function sampleReply(
  { tokenizer, experiment }: Workbench,
  seat: Pick<Seat, 'generate'>,
  request: { adapter: Agent[Role]; prompt: readonly number[]; maxTokens: number; seed: number },
): Promise<Reply> {
  const { adapter, ...rest } = request;
  const { temperature, topP, topK } = experiment.agent;
  const { tokens, computed } = await seat.generate(adapter, { ...rest, sampling: { temperature, topP, topK } });
  const ended = tokens.at(-1) === tokenizer.eos;
  return { text: tokenizer.decode(ended ? tokens.slice(0, -1) : tokens), tokens, ended, computed };
}

export function voiceOf(bench: Workbench, agent: Agent, seat: Pick<Seat, 'generate' | 'nextSeed'>): Speak {
  const { maxPlannerTokens, maxExecutorTokens } = bench.experiment.agent;
  return (role, prompt) =>
    sampleReply(bench, seat, {
      adapter: agent[role],
      prompt,
      maxTokens: role === 'planner' ? maxPlannerTokens : maxExecutorTokens,
      seed: seat.nextSeed(role),
    });
}

export function tunedPlayer(bench: Workbench, agent: Agent): Player {
  const { experiment, contexts, decoder } = bench;
  const loop = experiment.roles === 'single' ? playFlat : playEpisode;
  return {
    decoder,
    play: async (seat) => loop(await seat.open(), voiceOf(bench, agent, seat), contexts, experiment.agent),
  };
}

// ReAct: worked examples, then the whole history. A turn is a thought or a command, and either uses up a step.
import type { Episode, Rollout, Step } from '../../contract/episode.ts';
import type { Experiment } from '../../contract/experiment.ts';
import type { Message } from '../../engine/chat-template.ts';
import { Play } from '../play.ts';
import type { Seat } from '../rollouts.ts';
import { assistant, user, type Chat } from './chat.ts';

/** What a prompt method plays a task with. */
export interface Table {
  seat: Seat;
  chat: Chat;
  examples: readonly Episode[];
  experiment: Experiment;
}

export type PromptedLoop = (table: Table) => Promise<Omit<Rollout, 'taskId' | 'usage'>>;

export const INSTRUCTION =
  'You are playing a text game. Answer with one line: a command, or "think:" and a thought. The game replies to each.';
const THOUGHT = /^think:/i;
export const NOTED = 'OK.';

export const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n');

/** The commands that worked, each with its reply. */
export const exchanges = (steps: readonly Step[]): Message[] =>
  steps
    .filter(({ valid }) => valid)
    .flatMap(({ command, observation }) => [assistant(command), user(observation || NOTED)]);

/** Joins a user's consecutive messages, since chat templates want the speakers to alternate. */
export function alternating(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === message.role) last.content = paragraphs(last.content, message.content);
    else joined.push({ ...message });
  }
  return joined;
}

export const opening = (task: string, observation: string): Message =>
  user(paragraphs(`New task.\n${task}`, observation));

/** The expert's sub-goals serve as its thoughts. */
export function reactPrompt(examples: readonly Episode[], ...last: Message[]): Message[] {
  const worked = examples.flatMap(({ task, segments }) => [
    opening(task, segments[0].observation),
    ...segments.flatMap(({ subgoal, steps }) => [assistant(`think: ${subgoal}`), user(NOTED), ...exchanges(steps)]),
  ]);
  return alternating([user(INSTRUCTION), ...worked, ...last]);
}

export interface Attempt {
  steps: Step[];
  history: Message[];
}

/** Takes turns until the episode ends or `stops` says so of the latest answer, and of its step if it was a command. */
export async function react(
  { chat, experiment }: Table,
  play: Play,
  head: readonly Message[],
  stops: (answer: string, step?: Step) => boolean = () => false,
): Promise<Attempt> {
  const attempt: Attempt = { steps: [], history: [] };
  let thoughts: string[] = [];
  while (play.goesOn) {
    const answer = await chat.ask(head, attempt.history, experiment.agent.maxExecutorTokens);
    const step = THOUGHT.test(answer) ? undefined : await play.act(answer);
    attempt.history.push(assistant(answer), user(step?.observation || NOTED));
    if (step) {
      attempt.steps.push({ ...step, ...(thoughts.length > 0 && { thought: thoughts.join('\n') }) });
      thoughts = [];
    } else {
      thoughts.push(answer.replace(THOUGHT, '').trim());
      play.pass();
    }
    if (stops(answer, step)) break;
  }
  return attempt;
}

export const playReact: PromptedLoop = async (table) => {
  const play = new Play(await table.seat.open(), table.experiment.agent);
  const { task, observation } = play.environment;
  const { steps } = await react(table, play, reactPrompt(table.examples, opening(task, observation)));
  return { task, segments: [{ subgoal: task, observation, steps }], score: play.score };
};

// ADaPT: a ReAct executor tries a goal and says how it went. Only a failure calls the planner, which splits the goal.
import type { Episode, Segment } from '../../contract/episode.ts';
import type { Message } from '../../engine/chat-template.ts';
import { Play } from '../play.ts';
import { assistant, user } from './chat.ts';
import { alternating, exchanges, INSTRUCTION, opening, paragraphs, react, type PromptedLoop } from './react.ts';

const [COMPLETED, FAILED] = ['think: goal completed', 'think: goal failed'];
const VERDICT = /^think:.*\bgoal (completed|failed)/i;
const EXECUTOR_INSTRUCTION = `${INSTRUCTION} Work on the goal alone, then answer "${COMPLETED}" or "${FAILED}".`;
const PLANNER_INSTRUCTION =
  'Split the goal into numbered steps. End with their order, where AND joins steps that are all needed and OR joins alternatives.';
const WHOLE_TASK = 'the whole task';

export type Plan = string | { join: 'AND' | 'OR'; parts: Plan[] };

/** AND binds tighter than OR. A plan with no order is its steps in turn; one with no steps is undefined. */
export function parsePlan(text: string): Plan | undefined {
  const steps = new Map(
    [...text.matchAll(/^\s*Step (\d+): *(\S.*)$/gim)].map(([, number, goal]) => [number, goal.trim()]),
  );
  const order = /^\s*Order:(.*)$/im.exec(text)?.[1] ?? [...steps.keys()].join(' AND ');
  const tokens: string[] = order.toUpperCase().match(/\d+|AND|OR|[()]/g) ?? [];

  const joined = (join: 'AND' | 'OR', part: () => Plan | undefined): Plan | undefined => {
    const parts = [part()];
    while (tokens[0] === join && tokens.shift()) parts.push(part());
    if (!parts.every((each) => each !== undefined)) return undefined;
    return parts.length === 1 ? parts[0] : { join, parts };
  };
  const expression = (): Plan | undefined => joined('OR', () => joined('AND', term));
  const term = (): Plan | undefined => {
    const token = tokens.shift() ?? '';
    if (token !== '(') return steps.get(token);
    const inner = expression();
    return tokens.shift() === ')' ? inner : undefined;
  };
  const plan = expression();
  return tokens.length === 0 ? plan : undefined;
}

const goalMessage = (goal: string): Message => user(`Goal: ${goal}`);

function executorPrompt(examples: readonly Episode[]): Message[] {
  const worked = examples.flatMap(({ task, segments }) => [
    opening(task, segments[0].observation),
    ...segments.flatMap(({ subgoal, steps }) => [goalMessage(subgoal), ...exchanges(steps), assistant(COMPLETED)]),
  ]);
  return [user(EXECUTOR_INSTRUCTION), ...worked];
}

function plannerPrompt(examples: readonly Episode[]): Message[] {
  const worked = examples.flatMap(({ task, segments }) => {
    const steps = segments.map(({ subgoal }, index) => `Step ${index + 1}: ${subgoal}`);
    const order = `Order: ${segments.map((_, index) => index + 1).join(' AND ')}`;
    return [opening(task, segments[0].observation), goalMessage(WHOLE_TASK), assistant([...steps, order].join('\n'))];
  });
  return [user(PLANNER_INSTRUCTION), ...worked];
}

/** The environment is never reset, and all attempts share the episode's steps, so this is pass@1. */
export const playAdapt: PromptedLoop = async (table) => {
  const { agent, prompting, benchmark } = table.experiment;
  const deepest = prompting.depth ?? (benchmark.name === 'textcraft' ? 4 : 3);
  const play = new Play(await table.seat.open(), agent);
  const { task, observation: first } = play.environment;
  const segments: Segment[] = [];
  let unrecordedPlan: string | undefined;

  const posed = (prompt: Message[], goal: string): Message[] => {
    const seen = play.observation === first ? first : paragraphs(first, `Latest reply: ${play.observation}`);
    return alternating([...prompt, opening(task, seen), goalMessage(goal)]);
  };

  async function attempt(goal: string): Promise<boolean> {
    const { observation } = play;
    let [turns, verdict]: [number, string?] = [0];
    const { steps } = await react(table, play, posed(executorPrompt(table.examples), goal), (answer) => {
      verdict = VERDICT.exec(answer)?.[1].toLowerCase();
      return verdict !== undefined || ++turns >= agent.maxSubgoalSteps;
    });
    segments.push({ plan: unrecordedPlan, subgoal: goal, observation, steps });
    unrecordedPlan = undefined;
    return verdict === 'completed';
  }

  async function solve(plan: Plan, depth: number): Promise<boolean> {
    if (!play.goesOn) return false;
    if (typeof plan !== 'string') {
      // AND ends at its first failure, and OR at its first success.
      const decisive = plan.join === 'OR';
      for (const part of plan.parts) if ((await solve(part, depth)) === decisive) return decisive;
      return !decisive;
    }
    if (await attempt(plan)) return true;
    if (depth >= deepest || !play.goesOn) return false;
    unrecordedPlan = await table.chat.ask(posed(plannerPrompt(table.examples), plan), [], agent.maxPlannerTokens);
    const split = parsePlan(unrecordedPlan);
    return split !== undefined && solve(split, depth + 1);
  }

  await solve(WHOLE_TASK, 1);
  return { task, segments, score: play.score };
};

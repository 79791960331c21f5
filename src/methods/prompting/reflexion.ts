// Reflexion: ReAct trials from a fresh environment, with lessons from those that failed. Its score is pass@k.
import type { Segment } from '../../contract/episode.ts';
import { Play } from '../play.ts';
import { user } from './chat.ts';
import { INSTRUCTION, opening, paragraphs, react, reactPrompt, alternating, type PromptedLoop } from './react.ts';

const REFLECT = 'That attempt failed. In two sentences, say what went wrong and what you will do instead.';

export const playReflexion: PromptedLoop = async (table) => {
  const { agent, prompting } = table.experiment;
  const lessons: string[] = [];
  const segments: Segment[] = [];
  for (let [trial, best] = [1, 0]; ; trial++) {
    const play = new Play(await table.seat.open(), agent);
    const { task, observation } = play.environment;
    const latest = lessons.slice(-prompting.lessons).map((lesson) => `- ${lesson}`);
    const memory = latest.length > 0 ? [user(['Lessons from your earlier attempts:', ...latest].join('\n'))] : [];
    const head = reactPrompt(table.examples, opening(task, observation), ...memory);
    const { steps, history } = await react(table, play, head, (_, step) => step?.looping === true);

    segments.push({ plan: lessons.at(-1), subgoal: `Trial ${trial}`, observation, steps, met: play.score >= 1 });
    best = Math.max(best, play.score);
    if (best >= 1 || trial === prompting.trials) return { task, segments, score: best };

    const review = history.with(-1, user(paragraphs(history[history.length - 1].content, REFLECT)));
    const context = alternating([user(INSTRUCTION), opening(task, observation)]);
    lessons.push(await table.chat.ask(context, review, agent.maxPlannerTokens));
  }
};

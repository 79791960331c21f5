// The paper's layout: a planner file whose rows are episodes, and an executor file with their sub-goals in order.
import { z } from 'zod';
import type { Episode, Segment, Step } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { Recording } from './recording.ts';
import { at, isRecord, parseRow, type Row } from './rows.ts';

export const PLANNER_FOLDER = 'high_data';
export const EXECUTOR_FOLDER = 'low_data';

const rewards = z.array(z.union([z.number(), z.bigint().transform(Number)], 'expected a number'));
const plannerSchema = z.object({ task_description: z.string(), subtask: z.array(z.string()).min(1), reward: rewards });
const executorSchema = z.object({
  subtask: z.string(),
  obs: z.array(z.string()),
  action: z.array(z.string()).min(1),
  reward: rewards.nullish(),
});

/** Stands for an empty first observation. */
const START = '(start)';

export function isPaperRow(value: unknown): boolean {
  return isRecord(value) && 'subtask' in value && 'obs' in value;
}

/** Joins each planner row to the executor rows of its sub-goals. */
export async function* readPaper(
  plannerFile: AsyncIterable<Row>,
  executorFile: AsyncIterable<Row>,
): AsyncGenerator<Row<Recording>> {
  const executorRows = byRow(executorFile, 'subtask');
  try {
    for await (const row of byRow(plannerFile, 'task_description')) {
      const planner = at(row.place, () => parseRow(plannerSchema, row.read()));
      at(row.place, () => checkLength('reward', planner.reward, planner.subtask.length));
      const segments: Segment[] = [];
      let score = 0;
      for (const [index, output] of planner.subtask.entries()) {
        const next = await executorRows.next();
        if (next.done) throw new InputError(`${row.place}: the executor rows end before its sub-goal ${index + 1}.`);
        const segment = at(next.value.place, () => readSegment(next.value.read(), output, row.place));
        // The planner's reward is the environment's over the sub-goal; when within it the score rose is not recorded.
        for (const step of segment.steps) step.score = score;
        segment.steps.at(-1)!.score = score += planner.reward[index];
        segments.push(segment);
      }
      const opening = planner.task_description
        .replace(/^You are (?=[^\n]*planner)[^\n]*\n\s*/, '')
        .replace(/^Task Description:\s*/, '');
      const steps = segments.flatMap((segment) => segment.steps);
      yield {
        place: row.place,
        read: () => ({ opening, observation: segments[0].observation, steps, segments, score, notes: [] }),
      };
    }
    const extra = await executorRows.next();
    if (!extra.done) throw new InputError(`${extra.value.place}: no planner row has this sub-goal.`);
  } finally {
    await executorRows.return(undefined);
  }
}

/** Turns an object of parallel columns, told by a list under `key`, into rows. Plain rows pass through. */
async function* byRow(file: AsyncIterable<Row>, key: string): AsyncGenerator<Row, undefined> {
  for await (const row of file) {
    const value = at(row.place, () => row.read());
    if (!isRecord(value) || !Array.isArray(value[key])) {
      yield { place: row.place, read: () => value };
      continue;
    }
    const name = row.place.replace(/, \w+ 1$/, '');
    const columns = Object.entries(value).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
    const { length } = value[key];
    for (const [column, cells] of columns) at(name, () => checkLength(column, cells, length));
    for (let index = 0; index < length; index++) {
      const read = (): unknown => Object.fromEntries(columns.map(([column, cells]) => [column, cells[index]]));
      yield { place: `${name}, row ${index + 1}`, read };
    }
  }
}

function checkLength(column: string, cells: unknown[], length: number): void {
  if (cells.length !== length)
    throw new InputError(`${column} has ${cells.length} entries, and should have ${length}.`);
}

function readSegment(value: unknown, plannerOutput: string, plannerPlace: string): Segment {
  const row = parseRow(executorSchema, value);
  checkLength('obs', row.obs, row.action.length + 1);
  if (row.reward) checkLength('reward', row.reward, row.action.length);

  const lines = plannerOutput.trim().split('\n');
  const subgoal = lines.pop()!.trim();
  const prompt = row.subtask.replace(/^(?:You are [^]*?)?Subtask: /, '').trim();
  if (prompt !== subgoal && !prompt.startsWith(`${subgoal}\n`)) {
    throw new InputError(
      `its sub-goal is ${JSON.stringify(prompt.split('\n')[0])}, but ${plannerPlace} has ${JSON.stringify(subgoal)} next. ` +
        'The two files must be in the same order.',
    );
  }
  const hint = prompt.slice(subgoal.length + 1);

  const [observation, ...replies] = row.obs.map((text) => text.replace(/^Obs: /, ''));
  const steps = row.action.map((action, index): Step => {
    const flag = /; *(true|false) *$/i.exec(action);
    if (!flag) throw new InputError(`action ${index + 1} does not end in "; True" or "; False".`);
    return {
      command: action.slice(0, flag.index).trim(),
      finished: flag[1].toLowerCase() === 'true',
      observation: replies[index],
      score: 0,
      valid: true,
      ...(row.reward && { reward: row.reward[index] }),
    };
  });
  return {
    ...(lines.length > 0 && { plan: lines.join('\n') }),
    subgoal,
    ...(hint && { hint }),
    observation: observation === START ? '' : observation,
    steps,
  };
}

export function plannerRow({ task, segments }: Episode): Record<string, unknown> {
  const state = (commands: string[], observation: string): string =>
    `Group action: [${commands.map(pythonString).join(', ')}]. Current observation: ${observation}`;
  const scores = segments.map(({ steps }) => steps.at(-1)!.score);
  return {
    task_description: `You are the planner. Write the next sub-goal.\nTask Description:\n${task}`,
    obs: [
      state([], segments[0].observation || START),
      ...segments.map(({ steps }) =>
        state(
          steps.map((step) => step.command),
          steps.at(-1)!.observation,
        ),
      ),
    ],
    subtask: segments.map(({ plan, subgoal }) => (plan ? `${plan}\n${subgoal}` : subgoal)),
    reward: scores.map((score, index) => score - (scores[index - 1] ?? 0)),
    score: scores,
    done: lastOf(segments),
  };
}

export function executorRow({ subgoal, hint, observation, steps, met }: Segment): Record<string, unknown> {
  const done = lastOf(steps);
  const reward = steps.map((step, index) => step.reward ?? Number(done[index] && met !== false));
  return {
    subtask: `You are the executor. Write a command, then whether it ends the sub-goal.\nSubtask: ${subgoal}${hint ? `\n${hint}` : ''}`,
    obs: [observation || START, ...steps.map((step) => step.observation)].map((text) => `Obs: ${text}`),
    action: steps.map(({ command, finished }) => `${command}; ${finished ? 'True' : 'False'}`),
    reward,
    score: reward,
    done,
  };
}

function lastOf(items: unknown[]): boolean[] {
  return items.map((_, index) => index === items.length - 1);
}

function pythonString(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}

// The one place where an episode becomes tokens. Training, rollouts and evaluation all read their prompts from here.
import type { Episode, Move, Segment, Step } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import { CONVENTIONS } from '../datasets/conventions.ts';
import type { Tokenizer } from '../engine/tokenizer.ts';
import type { Turn } from '../engine/trainer.ts';

const PLANNER_INSTRUCTION = 'Plan the task, then give one sub-goal at a time.\n';
const EXECUTOR_INSTRUCTION = 'Carry out the sub-goal. End each command with True if it is the last, or False.\n';
const FLAT_INSTRUCTION = 'Do the task, one command at a time.\n';

type Tokens = readonly number[];

export interface Context {
  prompt: Tokens;
  /** Whether old turns were dropped to fit the window. */
  truncated: boolean;
}

export function parseSubgoal(output: string): Pick<Segment, 'plan' | 'subgoal'> {
  const lines = output.trim().split('\n');
  const subgoal = (lines.pop() ?? '').trim();
  return lines.length > 0 ? { plan: lines.join('\n'), subgoal } : { subgoal };
}

export function parseAction(output: string): Required<Pick<Step, 'command' | 'finished'>> | undefined {
  const match = /^(.*); (True|False)$/.exec(output.trim());
  return match ? { command: match[1], finished: match[2] === 'True' } : undefined;
}

export const writeAction = ({ command, finished }: Move): string => `${command}; ${finished ? 'True' : 'False'}`;

/** The paper's group action: a segment's commands, with a run of equal ones written once. */
function groupAction({ steps }: Segment): string {
  const runs: { command: string; times: number }[] = [];
  for (const { command } of steps) {
    const last = runs.at(-1);
    if (last?.command === command) last.times++;
    else runs.push({ command, times: 1 });
  }
  return runs.map(({ command, times }) => (times > 1 ? `${command} x${times}` : command)).join('; ');
}

const line = (text: string | undefined): string => (text ? `${text}\n` : '');

export class Contexts {
  private readonly settings: Experiment['agent'];
  private readonly shown: (text: string) => string;

  /** `window` is the model's own. A `flat` executor has the task for its sub-goal, and writes no flag. */
  constructor(
    private readonly tokenizer: Pick<Tokenizer, 'encode' | 'eos' | 'start'>,
    { agent, benchmark }: Pick<Experiment, 'agent' | 'benchmark'>,
    private readonly window: number,
    private readonly flat = false,
  ) {
    this.settings = agent;
    this.shown = (agent.abridge ? CONVENTIONS[benchmark.name].abridge : undefined) ?? String;
  }

  /** Before the planner's next sub-goal, after the `earlier` ones. */
  planner(task: string, earlier: readonly Segment[], observation: string): Context {
    const state = (index: number): Tokens => {
      const did = index > 0 && this.settings.groupAction ? `Did: ${groupAction(earlier[index - 1])}\n` : '';
      const seen = earlier.at(index)?.observation ?? observation;
      return this.tokenizer.encode(`\n${did}${line(this.shown(seen))}`);
    };
    const turns = earlier.map((segment, index) => [...state(index), ...this.plannerOutput(segment)]);
    const history = this.settings.plannerHistory === 'all' ? turns : [];
    const { maxPlannerTokens } = this.settings;
    return this.fit(PLANNER_INSTRUCTION, this.shown(task), history, state(earlier.length), maxPlannerTokens);
  }

  /** Before the step `index` of a segment. The executor never sees the task or the plan. */
  executor({ subgoal, hint, observation, steps }: Segment, index: number): Context {
    let accepted = 0;
    // Steps are numbered, since a small model cannot count its turns. A refused step does not advance the number.
    const state = (seen: string): Tokens => this.tokenizer.encode(`\n${line(this.shown(seen))}#${accepted + 1}\n`);
    let next = state(observation);
    const turns = steps.slice(0, index).map((step) => {
      const turn = [...next, ...this.executorOutput(step)];
      if (step.valid) accepted++;
      next = state(step.observation);
      return turn;
    });
    const goal = hint ? `${subgoal}\n${hint}` : subgoal;
    return this.fit(
      this.flat ? FLAT_INSTRUCTION : EXECUTOR_INSTRUCTION,
      this.flat ? this.shown(goal) : goal,
      turns,
      next,
      this.settings.maxExecutorTokens,
    );
  }

  /** The turns of a training row, whichever role it is for. */
  turns(row: Segment & { episode?: Episode }): Turn[] {
    return row.episode ? this.plannerTurns(row.episode) : this.executorTurns(row);
  }

  /** One turn for each sub-goal. */
  plannerTurns({ task, segments }: Episode): Turn[] {
    return segments.map((segment, index) => ({
      prompt: this.planner(task, segments.slice(0, index), segment.observation).prompt,
      output: this.plannerOutput(segment),
    }));
  }

  /** One turn for each step. */
  executorTurns(segment: Segment): Turn[] {
    return segment.steps.map((step, index) => ({
      prompt: this.executor(segment, index).prompt,
      output: this.executorOutput(step),
    }));
  }

  private plannerOutput({ tokens, plan, subgoal }: Segment): Tokens {
    return tokens ?? this.ended(line(plan) + subgoal);
  }

  executorOutput(step: Step): Tokens {
    return step.tokens ?? this.ended(this.flat ? step.command : writeAction(step));
  }

  private ended(text: string): Tokens {
    return [...this.tokenizer.encode(text), this.tokenizer.eos];
  }

  /** Keeps the instruction, the goal and the present state, and latest turns that leave room to answer. */
  private fit(instruction: string, goal: string, turns: readonly Tokens[], state: Tokens, answer: number): Context {
    const head = [...this.tokenizer.start, ...this.tokenizer.encode(instruction), ...this.tokenizer.encode(goal)];
    const needed = head.length + state.length + answer;
    if (needed > this.window) {
      const start = JSON.stringify(goal.slice(0, 60));
      throw new InputError(`The model's window holds ${this.window} tokens, and a call for ${start} needs ${needed}.`);
    }
    // Dropping a turn at every call would leave no prefix to reuse, so each overflow drops half of the history.
    const budget = Math.min(this.settings.contextTokens, this.window) - head.length - answer;
    let [first, size] = [0, 0];
    for (const [index, { length }] of [...turns, state].entries()) {
      size += length;
      if (size > budget) while (first < index && size > budget / 2) size -= turns[first++].length;
    }
    return { prompt: [...head, ...turns.slice(first).flat(), ...state], truncated: first > 0 };
  }
}

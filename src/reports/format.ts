import type { Split } from '../contract/benchmark.ts';
import type { Overlap, Rule } from '../contract/dataset.ts';
import type { BenchmarkName, Experiment } from '../contract/experiment.ts';
import { METHODS, type MethodName } from '../contract/methods.ts';
import type { Interval, Result, StageProgress } from '../contract/run.ts';

/** A stage of a run, or the agent that it made. */
export type Phase = StageProgress['stage'] | Result['stage'];

export const STAGE_TITLES: Record<Phase, string> = {
  setup: 'Set-up',
  planner: 'Planner SFT',
  untrained: 'Untrained',
  warmup: 'Warm-up',
  offline: 'Offline RL',
  online: 'Online RL',
  prompted: 'Prompted',
  expertPlanner: "Oracle: expert's sub-goals",
  expertExecutor: "Oracle: expert's execution",
};

/** On screen and in figures. Okabe and Ito's colours, which colour-blind readers tell apart, then Tol's. */
export const METHOD_COLOURS: Record<MethodName, string> = {
  react: '#999999',
  reflexion: '#e69f00',
  adapt: '#56b4e9',
  grpo: '#cc79a7',
  glider: '#009e73',
  multi2: '#0072b2',
  'only-rl': '#d55e00',
  'vanilla-iql': '#332288',
  single: '#999933',
  'only-sft': '#882255',
  'rl-sft': '#44aa99',
  'shared-adapter': '#ddcc77',
  'vanilla-awac': '#117733',
  'online-planner': '#aa4499',
};

/** Those of the ablations, furthest from Multi²'s blue first. A baseline's would be read as that baseline. */
const SPARE_COLOURS = (
  [
    'only-rl',
    'single',
    'online-planner',
    'rl-sft',
    'only-sft',
    'shared-adapter',
    'vanilla-awac',
    'vanilla-iql',
  ] as const
).map((method) => METHOD_COLOURS[method]);

/** Each takes its method's colour, and a second of one method takes a colour that none of the others has. */
export function coloursOf(methods: readonly MethodName[]): string[] {
  const own = methods.map((method) => METHOD_COLOURS[method]);
  const spare = SPARE_COLOURS.filter((colour) => !own.includes(colour));
  let next = 0;
  return own.map((colour, index) =>
    own.indexOf(colour) === index ? colour : (spare[next++ % spare.length] ?? colour),
  );
}

const SPLIT_NAMES = new Map<string, string>(
  Object.entries({ train: 'Training', validation: 'Validation', id: 'ID', ood: 'OOD' } satisfies Record<Split, string>),
);
const BENCHMARK_TITLES: Record<BenchmarkName, string> = {
  textcraft: 'TextCraft',
  alfworld: 'ALFWorld',
  scienceworld: 'ScienceWorld',
  agentgym: 'AgentGym',
  module: 'Module',
};
const COUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

/** A task file keeps its own name. */
export function splitName(split: string): string {
  return SPLIT_NAMES.get(split) ?? split;
}

export function benchmarkTitle(name: BenchmarkName): string {
  return BENCHMARK_TITLES[name];
}

/** The last part of a Hugging Face id or of a folder. */
export function modelName(model: string): string {
  return model.split(/[/\\]/).findLast(Boolean) ?? model;
}

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** Every other method gets one attempt at a task, so Reflexion's score always says how many it got. */
export function methodTitle({ method, prompting }: Experiment, title = METHODS[method].title): string {
  return method === 'reflexion' ? `${title} (pass@${prompting.trials})` : title;
}

export function formatPoints(value: number): string {
  return value.toFixed(1);
}

export function formatChange(value: number): string {
  return (value > 0 ? '+' : '') + formatPoints(value);
}

export function formatPercent(share: number): string {
  return `${formatPoints(100 * share)}%`;
}

export function formatInterval(interval: Interval, formatEnd: (value: number) => string = formatPoints): string {
  return `[${interval.map(formatEnd).join(', ')}]`;
}

export function formatGigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export const RULE_TITLES: Record<Rule, string> = {
  paper: "cut by the paper's rule. Training on it needs the setting benchmark.subgoals=paper",
  recursive: 'cut by the recursive rule',
  benchmark: "cut by the benchmark's rule",
  recorded: 'with its recorded sub-goals',
  whole: 'not cut: each episode is one sub-goal, the task itself',
};

export function describeOverlap(overlap: Overlap): string[] {
  if (!overlap.checked) return [`not checked. ${overlap.reason}`];
  const lines = overlap.sets.map(
    ({ name, testTasks, sharedTasks, episodes }) =>
      `${name}: ${sharedTasks} of ${testTasks} tasks by ${overlap.by}, in ${episodes} episodes`,
  );
  return overlap.unidentified > 0
    ? [...lines, `not checked for ${overlap.unidentified} episodes with no task id`]
    : lines;
}

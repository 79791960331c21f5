import type { Split } from '../contract/benchmark.ts';
import type { BenchmarkName, Experiment } from '../contract/experiment.ts';
import { METHODS } from '../contract/methods.ts';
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

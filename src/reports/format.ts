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
};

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

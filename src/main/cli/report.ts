import {
  isResumable,
  type Interval,
  type Result,
  type Run,
  type RunSummary,
  type StageProgress,
} from '../../contract/run.ts';
import { formatDuration, formatGigabytes, formatTable } from './terminal.ts';

export const STAGE_TITLES: Record<StageProgress['stage'] | Result['stage'], string> = {
  setup: 'Set-up',
  planner: 'Planner SFT',
  untrained: 'Untrained',
  warmup: 'Warm-up',
  offline: 'Offline RL',
  online: 'Online RL',
};

const points = (value: number): string => value.toFixed(1);
const signed = (value: number): string => (value > 0 ? '+' : '') + points(value);
const percent = (share: number): string => `${points(100 * share)}%`;
const range = (interval: Interval, format: (value: number) => string): string => `[${interval.map(format).join(', ')}]`;

function resultTable(results: Result[]): string {
  const header = [
    'Agent',
    'Checkpoint',
    'Split',
    'n',
    'Performance [95%]',
    'Change from warm-up',
    'Tokens',
    'Invalid',
    'Loops',
    'Faults',
  ];
  const rows = results.map(({ performance, interval, change, ...result }) => [
    STAGE_TITLES[result.stage],
    result.checkpoint,
    result.split,
    String(result.episodes),
    performance === null || interval === null ? '-' : `${points(performance).padStart(5)} ${range(interval, points)}`,
    change ? `${signed(change.difference).padStart(5)} ${range(change.interval, signed)}` : '',
    result.tokens.toFixed(0),
    percent(result.invalidRate),
    percent(result.loopRate),
    String(result.faults),
  ]);
  return formatTable([header, ...rows], [3, 6, 7, 8, 9]);
}

export function describeRun(run: Run): string {
  const lines = [
    `Run ${run.id} (${run.name}): ${run.state}`,
    `${run.model} on ${run.benchmark}, seed ${run.seed}`,
    `${formatDuration(run.elapsedSeconds)}, ${formatGigabytes(run.peakMemoryBytes)} at most, in ${run.folder}`,
  ];
  if (run.progress) {
    const { stage, activity, done, total } = run.progress;
    lines.push(`${STAGE_TITLES[stage]}: ${activity}${total > 0 ? ` ${done}/${total}` : ''}`);
  }
  if (run.results.length > 0) lines.push('', resultTable(run.results));
  const truncated = run.results.reduce((sum, result) => sum + result.truncatedCalls, 0);
  if (truncated > 0) lines.push('', `${truncated} calls lost their oldest turns to fit agent.contextTokens.`);
  if (run.error) lines.push('', run.error.message);
  if (isResumable(run.state)) lines.push('', `Continue with: multi2 resume ${run.id}`);
  return lines.join('\n');
}

export function describeRuns(runs: RunSummary[]): string {
  if (runs.length === 0) return 'No runs yet. Start one with: multi2 run quickstart';
  const rows = runs.map((run) => {
    const latest = run.results.filter(({ stage }) => stage === run.results.at(-1)?.stage);
    return [
      run.id,
      run.name,
      run.state + (run.progress ? ` (${STAGE_TITLES[run.progress.stage]})` : ''),
      run.benchmark,
      new Date(run.createdAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }),
      formatDuration(run.elapsedSeconds),
      latest.map(({ split, performance }) => `${split} ${performance === null ? '-' : points(performance)}`).join(', '),
    ];
  });
  return formatTable([['Id', 'Name', 'State', 'Benchmark', 'Created', 'Time', 'Performance'], ...rows]);
}

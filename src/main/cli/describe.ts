import { isResumable, type Result, type Run, type RunSummary } from '../../contract/run.ts';
import {
  formatChange,
  formatDuration,
  formatGigabytes,
  formatInterval,
  formatPercent,
  formatPoints,
  methodTitle,
  STAGE_TITLES,
} from '../../reports/format.ts';
import { formatTable } from './terminal.ts';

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
    performance === null || interval === null
      ? '-'
      : `${formatPoints(performance).padStart(5)} ${formatInterval(interval)}`,
    change ? `${formatChange(change.difference).padStart(5)} ${formatInterval(change.interval, formatChange)}` : '',
    result.tokens.toFixed(0),
    formatPercent(result.invalidRate),
    formatPercent(result.loopRate),
    String(result.faults),
  ]);
  return formatTable([header, ...rows], [3, 6, 7, 8, 9]);
}

export function describeRun(run: Run): string {
  const device =
    run.provenance && !run.experiment.endpoint.url ? ` on ${run.provenance.device} in ${run.experiment.precision}` : '';
  const lines = [
    `Run ${run.id} (${run.name}): ${run.state}`,
    `${methodTitle(run.experiment)} with ${run.model} on ${run.benchmark}, seed ${run.seed}`,
    `${formatDuration(run.elapsedSeconds)}${device}, ${formatGigabytes(run.peakMemoryBytes)} at most, in ${run.folder}`,
  ];
  if (run.progress) {
    const { stage, activity, done, total } = run.progress;
    lines.push(`${STAGE_TITLES[stage]}: ${activity}${total > 0 ? ` ${done}/${total}` : ''}`);
  }
  if (run.results.length > 0) lines.push('', resultTable(run.results));
  if (run.oracles.length > 0)
    lines.push('', 'Diagnostics with the expert in one role, which are not scores:', resultTable(run.oracles));
  if (run.reused.length > 0) lines.push('', `Reused from other runs: ${run.reused.join('; ')}.`);
  const truncated = run.results.reduce((sum, result) => sum + result.truncatedCalls, 0);
  if (truncated > 0) lines.push('', `${truncated} calls lost their oldest turns to fit the context.`);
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
      run.method,
      run.state + (run.progress ? ` (${STAGE_TITLES[run.progress.stage]})` : ''),
      run.benchmark,
      new Date(run.createdAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }),
      formatDuration(run.elapsedSeconds),
      latest
        .map(({ split, performance }) => `${split} ${performance === null ? '-' : formatPoints(performance)}`)
        .join(', '),
    ];
  });
  return formatTable([['Id', 'Name', 'Method', 'State', 'Benchmark', 'Created', 'Time', 'Performance'], ...rows]);
}

import { type MethodName, METHODS } from '../contract/methods.ts';
import type { RunSummary, StageProgress } from '../contract/run.ts';
import { formatCount, formatDuration, formatGigabytes, METHOD_COLOURS, type Phase } from '../reports/format.ts';

const MEASURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 3, signDisplay: 'negative' });
const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function phaseColor(phase: Phase): string {
  return `var(--stage-${phase})`;
}

/** Three significant digits, in few characters. */
export function formatMeasure(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-3)) return Number(value.toPrecision(3)).toExponential();
  return size >= 1000 ? formatCount(value) : MEASURE.format(value);
}

/** Colours that are chosen for paper get lighter on a dark ground. */
export function onScreen(color: string): string {
  return `light-dark(${color}, color-mix(in oklab, ${color} 70%, white))`;
}

export function methodColor(method: MethodName): string {
  return onScreen(METHOD_COLOURS[method]);
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${formatCount(Math.ceil(bytes / 1e6))} MB` : formatGigabytes(bytes);
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Tells a run from others of its name. */
export function runTitle({ name, method, seed, id }: RunSummary): string {
  return `${name} · ${METHODS[method].title} · seed ${seed} · ${id.slice(0, 4)}`;
}

export function formatMoment(iso: string): string {
  return MOMENT.format(new Date(iso));
}

export function formatProgress({ done, total, secondsLeft }: StageProgress): string {
  // A download's bytes read better as a share.
  const count = total < 1e6 ? `${formatCount(done)} / ${formatCount(total)}` : `${formatCount((100 * done) / total)}%`;
  return [total > 0 && count, secondsLeft && `${formatDuration(secondsLeft)} left`].filter(Boolean).join(' · ');
}

import type { StageProgress } from '../contract/run.ts';
import { formatCount, formatDuration, type Phase } from '../reports/format.ts';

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
  if (Math.abs(value) >= 1000) return formatCount(value);
  return value !== 0 && Math.abs(value) < 1e-3 ? Number(value.toPrecision(3)).toExponential() : MEASURE.format(value);
}

export function formatMoment(iso: string): string {
  return MOMENT.format(new Date(iso));
}

export function formatProgress({ done, total, secondsLeft }: StageProgress): string {
  // A download's bytes read better as a share.
  const count = total < 1e6 ? `${formatCount(done)} / ${formatCount(total)}` : `${formatCount((100 * done) / total)}%`;
  return [total > 0 && count, secondsLeft && `${formatDuration(secondsLeft)} left`].filter(Boolean).join(' · ');
}

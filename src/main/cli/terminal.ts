import { createLogUpdate } from 'log-update';
import { formatDuration } from '../../reports/format.ts';

const BAR_CELLS = 24;
const REDRAW_MILLISECONDS = 100;
const PLAIN_LINE_MILLISECONDS = 30_000;

// Control characters but tab and newline, and the marks that reorder text.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out what a terminal would obey. The spelling is JSON's, so JSON keeps its meaning. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Columns that are flush left, apart from those named in `flushRight`. */
export function formatTable(rows: string[][], flushRight: number[] = []): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\t\n]/g, ' ')));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    flushRight.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export interface ProgressBar {
  /** May be called often. A total of 0 means that there is nothing to count. */
  update(activity: string, done: number, total: number, secondsLeft?: number | null): void;
  /** Clears the bar, so that other output can follow. A later update draws it again. */
  close(): void;
}

/** On stderr: one redrawn line on a terminal; elsewhere a line for each activity, and one every half minute. */
export function progressBar(stream: NodeJS.WriteStream = process.stderr): ProgressBar {
  const redraw = stream.isTTY ? createLogUpdate(stream, { showCursor: true }) : undefined;
  let shown = { activity: '', at: 0 };
  return {
    update(activity, done, total, secondsLeft): void {
      const interval = redraw ? REDRAW_MILLISECONDS : PLAIN_LINE_MILLISECONDS;
      if (activity === shown.activity && Date.now() - shown.at < interval) return;
      shown = { activity, at: Date.now() };

      const parts = [printable(activity)];
      if (total > 0) {
        const filled = Math.round(BAR_CELLS * Math.min(1, done / total));
        if (redraw) parts.push('█'.repeat(filled).padEnd(BAR_CELLS, '░'));
        // Only bytes come in millions.
        parts.push(total < 1e6 ? `${done}/${total}` : `${Math.floor((100 * done) / total)}%`);
      }
      if (secondsLeft && secondsLeft >= 1) parts.push(`${formatDuration(secondsLeft)} left`);
      if (redraw) redraw(parts.join('  '));
      else stream.write(`${parts.join('  ')}\n`);
    },
    close: () => redraw?.clear(),
  };
}

// What the table of runs shows, and in what order.
import { METHODS } from '../../../contract/methods.ts';
import type { Choices } from '../../../contract/routes.ts';
import type { Interval, RunSummary } from '../../../contract/run.ts';
import { experimentFields, showValue } from '../../../contract/settings.ts';
import { benchmarkTitle, modelName, splitName, STAGE_TITLES } from '../../../reports/format.ts';

const collator = new Intl.Collator('en', { numeric: true });
const defaults = new Map<string, Map<string, unknown>>();

export function setupOf({ method, benchmark, model, seed }: RunSummary, title = METHODS[method].title): string {
  return `${title} · ${benchmarkTitle(benchmark)} · ${modelName(model)} · seed ${seed}`;
}

export function headlineOf(run: RunSummary): {
  value?: number | null;
  interval?: Interval | null;
  basis: string;
} {
  const result = run.results.at(-1);
  if (!result) return { basis: '' };
  // Every other method gets one attempt at a task.
  const agent = run.method === 'reflexion' ? `pass@${settingOf(run, 'prompting.trials')}` : STAGE_TITLES[result.stage];
  const basis = `${agent} · ${splitName(result.split)} · n = ${result.episodes}`;
  return { value: result.performance, interval: result.interval, basis };
}

export function settingOf({ settings, benchmark }: RunSummary, path: string): unknown {
  if (!defaults.has(benchmark))
    defaults.set(benchmark, new Map(experimentFields(benchmark).map((field) => [field.path, field.default])));
  return settings[path] ?? defaults.get(benchmark)!.get(path);
}

/** The paths on which the runs do not all agree. */
export function differingSettings(runs: readonly RunSummary[]): string[] {
  const paths = new Set(runs.flatMap(({ settings }) => Object.keys(settings)));
  return [...paths].sort().filter((path) => {
    const first = showValue(settingOf(runs[0], path));
    return runs.some((run) => showValue(settingOf(run, path)) !== first);
  });
}

/** Every word must be found, in the name, the id, the tags, the set-up or a `path=value`. */
export function filterRuns(runs: readonly RunSummary[], { text = '', state, tag }: Choices): RunSummary[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const mentionsAll = (run: RunSummary): boolean => {
    const settings = Object.entries(run.settings).map(([path, value]) => `${path}=${showValue(value)}`);
    const all = [run.name, run.id, setupOf(run), ...run.tags, ...settings].join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  };
  return runs.filter(
    (run) =>
      (!state || run.state === state) && (!tag || run.tags.includes(tag)) && (words.length === 0 || mentionsAll(run)),
  );
}

const OWN_KEYS = new Map<string, (run: RunSummary) => unknown>([
  ['name', ({ name }) => name],
  ['state', ({ state }) => state],
  ['performance', (run) => headlineOf(run).value],
  ['started', ({ createdAt }) => Date.parse(createdAt)],
  ['time', ({ elapsedSeconds }) => elapsedSeconds],
]);

/** `order` is a column or a setting's path, after a minus to descend. Runs that lack it come last. */
export function sortRuns(runs: readonly RunSummary[], order: string): RunSummary[] {
  const [column, sign] = order.startsWith('-') ? [order.slice(1), -1] : [order, 1];
  const keyOf = OWN_KEYS.get(column) ?? ((run: RunSummary): unknown => settingOf(run, column));
  const compare = (a: unknown, b: unknown): number => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return (
      sign * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(showValue(a), showValue(b)))
    );
  };
  return runs
    .map((run) => ({ run, key: keyOf(run) }))
    .sort((a, b) => compare(a.key, b.key))
    .map(({ run }) => run);
}

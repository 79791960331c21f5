// A run's curves at a size that a screen can show, however long the run. Each bucket of updates keeps its least and its
// greatest value, so spikes survive. The buckets are stored beside the log, which a reader then need not parse.
import { z } from 'zod';
import type { Curve, CurveView, RunCurves } from '../contract/api/runs.ts';
import { STAGES, type Stage } from '../contract/experiment.ts';
import { METRICS, type MetricName, type MetricRow } from '../contract/journal.ts';
import { writeAtomically } from '../io/atomic.ts';
import { sizeOf } from '../io/paths.ts';
import { readJson, readLog, type LogLine } from './files.ts';
import type { RunFolder } from './folder.ts';
import { rewindOf } from './logs.ts';

const MAX_BUCKETS = 1024;
/** A view of fewer buckets than this is made anew from the log. */
const SHARP_BUCKETS = 128;
const READ_BYTES = 4 << 20;
const SAVE_BYTES = 1 << 20;
const METRIC_NAMES = Object.keys(METRICS) as MetricName[];

type Point = [step: number, value: number];
type Extremes = [least: Point, greatest: Point];

interface Buckets {
  origin: number;
  width: number;
  /** Where in the log each bucket's rows start, and where the stage's end. */
  starts: (number | null)[];
  end: number;
  metrics: Partial<Record<MetricName, { extremes: (Extremes | null)[]; last: Point }>>;
}

interface Digest {
  version: 1;
  rewind: string;
  offset: number;
  stages: Partial<Record<Stage, Buckets>>;
}

/** A full schema would take most of the time of a long log. */
const rowSchema = z.custom<MetricRow>((value) => {
  const row = value as Partial<MetricRow> | null | undefined;
  return STAGES.includes(row?.stage as Stage) && Number.isSafeInteger(row?.step) && Boolean(row?.values);
});

const newBuckets = (origin: number): Buckets => ({ origin, width: 1, starts: [], end: 0, metrics: {} });

function merge(a?: Extremes | null, b?: Extremes | null): Extremes | null {
  if (!a || !b) return a ?? b ?? null;
  return [b[0][1] < a[0][1] ? b[0] : a[0], b[1][1] > a[1][1] ? b[1] : a[1]];
}

function inPairs<Item>(items: Item[], join: (a?: Item, b?: Item) => Item): Item[] {
  return Array.from({ length: Math.ceil(items.length / 2) }, (_, index) =>
    join(items[2 * index], items[2 * index + 1]),
  );
}

function add(buckets: Buckets, { row: { step, values }, start, end }: LogLine<MetricRow>): void {
  while (step - buckets.origin >= MAX_BUCKETS * buckets.width) {
    buckets.width *= 2;
    buckets.starts = inPairs(buckets.starts, (a, b) => a ?? b ?? null);
    for (const metric of Object.values(buckets.metrics)) metric.extremes = inPairs(metric.extremes, merge);
  }
  const index = Math.floor((step - buckets.origin) / buckets.width);
  buckets.starts[index] ??= start;
  buckets.end = end;
  for (const name in values) {
    if (!Object.hasOwn(METRICS, name) || typeof values[name] !== 'number') continue;
    const point: Point = [step, values[name]];
    const metric = (buckets.metrics[name as MetricName] ??= { extremes: [], last: point });
    // Of two values for one step, the later stands.
    metric.extremes[index] = merge(buckets.width > 1 ? metric.extremes[index] : null, [point, point]);
    metric.last = point;
  }
}

function curveOf(buckets: Buckets | undefined, name: MetricName, [from, to] = [0, Infinity]): Curve {
  const metric = buckets?.metrics[name];
  const points = new Map(metric && [...metric.extremes.flatMap((extremes) => extremes ?? []), metric.last]);
  const x = [...points.keys()].filter((step) => step >= from && step <= to).sort((a, b) => a - b);
  return { x, y: x.map((step) => Number(points.get(step)!.toPrecision(5))) };
}

/** Validation has a chart of its own, across the stages. */
const ownMetrics = (buckets?: Buckets): MetricName[] =>
  METRIC_NAMES.filter((name) => buckets?.metrics[name] && !name.startsWith('validation'));

export class CurveIndex {
  private digest?: Digest;
  private savedOffset = 0;

  constructor(private readonly folder: RunFolder) {}

  view({ stage: wanted, updates }: CurveView): RunCurves {
    const { stages: all } = this.catchUp();
    const stages = STAGES.filter((stage) => ownMetrics(all[stage]).length > 0);
    const stage = stages.find((candidate) => candidate === wanted) ?? stages.at(-1) ?? null;
    const buckets = stage ? this.sharpened(stage, all[stage]!, updates) : undefined;
    return {
      stages,
      stage,
      curves: Object.fromEntries(ownMetrics(buckets).map((name) => [name, curveOf(buckets, name, updates)])),
      bucket: buckets?.width ?? 1,
      validation: this.validation(),
    };
  }

  validation(): RunCurves['validation'] {
    const { offline, online } = this.catchUp().stages;
    return { offline: curveOf(offline, 'validationPerformance'), online: curveOf(online, 'validationPerformance') };
  }

  /** A runner calls this as it goes, so that the stored buckets are never far behind. */
  catchUp(): Digest {
    const [rewind, size] = [rewindOf(this.folder), sizeOf(this.folder.metrics)];
    const holds = (digest?: Digest): digest is Digest =>
      digest?.version === 1 && digest.rewind === rewind && digest.offset <= size;
    if (!holds(this.digest)) {
      const stored = readJson(this.folder.curves) as Digest | undefined;
      this.digest = holds(stored) ? stored : { version: 1, rewind, offset: 0, stages: {} };
      this.savedOffset = this.digest.offset;
    }
    const { digest } = this;
    digest.offset = this.scan(digest.offset, size, (line) =>
      add((digest.stages[line.row.stage] ??= newBuckets(0)), line),
    );
    if (digest.offset - this.savedOffset > SAVE_BYTES) this.save(digest);
    return digest;
  }

  private sharpened(stage: Stage, whole: Buckets, updates: CurveView['updates']): Buckets {
    if (!updates || whole.width === 1 || updates[1] - updates[0] >= SHARP_BUCKETS * whole.width) return whole;
    const [from, to] = [Math.max(0, Math.ceil(updates[0])), updates[1]];
    const startOf = (bucket: number): number => whole.starts.slice(bucket).find((start) => start != null) ?? whole.end;
    const part = newBuckets(from);
    this.scan(startOf(Math.floor(from / whole.width)), startOf(Math.floor(to / whole.width) + 1), (line) => {
      if (line.row.stage === stage && line.row.step >= from && line.row.step <= to) add(part, line);
    });
    return part;
  }

  /** Gives the end of the last whole line. */
  private scan(from: number, to: number, visit: (line: LogLine<MetricRow>) => void): number {
    for (let offset = from; ;) {
      const { lines, end } = readLog(this.folder.metrics, rowSchema, offset, Math.min(to, offset + READ_BYTES));
      if (end === offset) return end;
      lines.forEach(visit);
      offset = end;
    }
  }

  private save(digest: Digest): void {
    this.savedOffset = digest.offset;
    try {
      writeAtomically(this.folder.curves, JSON.stringify(digest));
    } catch {
      // On a full or read-only disk, the next reader parses the log.
    }
  }
}

import { type Stage, STAGES } from '../../../contract/experiment.ts';
import { type MetricName, METRICS } from '../../../contract/journal.ts';
import type { MetricPage } from '../../../contract/lab.ts';

/** `x` counts updates, and ascends. */
export interface Curve {
  x: number[];
  y: number[];
}

/** A run's metrics as columns, with the cursor at which reading goes on. */
export interface RunCurves {
  cursor: string | null;
  stages: Partial<Record<Stage, Partial<Record<string, Curve>>>>;
}

export const NO_CURVES: RunCurves = { cursor: null, stages: {} };

/** Leaves `curves` as it was. Of two values for one step, the later stands. */
export function extendCurves(curves: RunCurves, page: MetricPage): RunCurves {
  if (!page.reset && page.rows.length === 0) return curves;
  const stages = page.reset ? {} : structuredClone(curves.stages);
  for (const { stage, step, values } of page.rows) {
    for (const [metric, value] of Object.entries(values)) {
      const { x, y } = ((stages[stage] ??= {})[metric] ??= { x: [], y: [] });
      if (x.at(-1) !== step) x.push(step);
      y[x.length - 1] = value;
    }
  }
  return { cursor: page.cursor, stages };
}

/** The curves that a stage shows by themselves, in the order of METRICS. */
export function stageCurves(curves: RunCurves, stage: Stage): (Curve & { title: string })[] {
  return (Object.keys(METRICS) as MetricName[]).flatMap((metric) => {
    const curve = curves.stages[stage]?.[metric];
    return curve && !metric.startsWith('validation') ? [{ ...curve, title: METRICS[metric] }] : [];
  });
}

export function stagesWithCurves(curves: RunCurves): Stage[] {
  return STAGES.filter((stage) => stageCurves(curves, stage).length > 0);
}

/** Validation performance on one axis of updates, where online RL goes on from offline RL's last update, `turn`. */
export function learningCurve(curves: RunCurves, turn: number): Record<'offline' | 'online', Curve> {
  const of = (stage: Stage): Curve => curves.stages[stage]?.validationPerformance ?? { x: [], y: [] };
  const offline = of('offline');
  const online = { x: of('online').x.map((step) => turn + step), y: of('online').y };
  const joins = offline.x.at(-1) === turn && online.x[0] > turn;
  return { offline, online: joins ? { x: [turn, ...online.x], y: [...offline.y.slice(-1), ...online.y] } : online };
}

import type { Curve, RunCurves } from '../../../contract/api/runs.ts';
import type { Stage } from '../../../contract/experiment.ts';
import { STAGE_TITLES } from '../../../reports/format.ts';
import { phaseColor } from '../../format.ts';

export function stageOptions(stages: Stage[]): [Stage, label: string, color: string][] {
  return stages.map((stage) => [stage, STAGE_TITLES[stage], phaseColor(stage)]);
}

/** Validation performance on one axis of updates, where online RL goes on from offline RL's last update, `turn`. */
export function learningCurve(
  { offline, online }: RunCurves['validation'],
  turn: number,
): Record<'offline' | 'online', Curve> {
  const x = online.x.map((step) => turn + step);
  const joins = offline.x.at(-1) === turn && x[0] > turn;
  return {
    offline,
    online: joins ? { x: [turn, ...x], y: [...offline.y.slice(-1), ...online.y] } : { x, y: online.y },
  };
}

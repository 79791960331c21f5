import type { RunCurves } from '../contract/api/runs.ts';
import type { Collapse } from '../contract/run.ts';

/** Validation sets are small, and a smaller fall than this is within their noise. */
const LEAST_FALL = 25;

/** RL has collapsed when its latest validation score is under half of its best. */
export function collapseOf({ offline, online }: RunCurves['validation']): Collapse | null {
  const scores = [...offline.y, ...online.y];
  const [best, latest] = [Math.max(...scores), scores.at(-1) ?? 0];
  return latest < best / 2 && best - latest >= LEAST_FALL ? { best, latest } : null;
}

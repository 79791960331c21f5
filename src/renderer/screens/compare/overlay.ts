import type { Curve } from '../../../contract/api/runs.ts';
import { METHODS } from '../../../contract/methods.ts';
import type { RunSummary } from '../../../contract/run.ts';
import { showValue } from '../../../contract/settings.ts';
import { coloursOf } from '../../../reports/format.ts';
import { onScreen } from '../../format.ts';
import { differingSettings, settingOf } from '../runs/table.ts';

/** Runs that are drawn as one line. */
export interface Line {
  label: string;
  color: string;
  ids: string[];
}

export function linesOf(runs: RunSummary[], groupSeeds: boolean): Line[] {
  const paths = differingSettings(runs).filter((path) => path !== 'seed');
  const groups = new Map<string, RunSummary[]>();
  for (const run of runs) {
    const key = groupSeeds ? paths.map((path) => showValue(settingOf(run, path))).join('\n') : run.id;
    groups.set(key, [...(groups.get(key) ?? []), run]);
  }
  const colors = coloursOf([...groups.values()].map(([{ method }]) => method));
  return [...groups.values()].map((members, index) => {
    const [{ name, method, seed, id }] = members;
    const which = members.length > 1 ? `mean of ${members.length} runs` : `seed ${seed}`;
    const label = `${name} · ${METHODS[method].title} · ${which} · ${id.slice(0, 4)}`;
    return { label, color: onScreen(colors[index]), ids: members.map((run) => run.id) };
  });
}

/** Over the first curve's updates, as far as all of them reach. The others are read off at their latest point. */
export function meanCurve(curves: Curve[]): Curve {
  const [from, to] = [Math.max(...curves.map(({ x }) => x[0])), Math.min(...curves.map(({ x }) => x.at(-1)!))];
  const x = curves[0].x.filter((step) => step >= from && step <= to);
  const places = curves.map(() => 0);
  const read = (step: number): number[] =>
    curves.map((curve, index) => {
      while (curve.x[places[index] + 1] <= step) places[index]++;
      return curve.y[places[index]];
    });
  return { x, y: x.map((step) => read(step).reduce((sum, value) => sum + value, 0) / curves.length) };
}

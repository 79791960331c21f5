// Runs that could take over each other's stages form a group, and take turns.
import type { Experiment } from '../../contract/experiment.ts';

export const groupOf = ({ model, benchmark, seed }: Experiment): string => `${model} ${benchmark.name} ${seed}`;

/**
 * The first cell of every group, then the second of every group, and so on. Group after group would leave the last to
 * work alone, beside idle cores.
 */
export function inTurns<Cell extends { experiment: Experiment }>(cells: readonly Cell[]): Cell[] {
  const groups = Map.groupBy(cells, ({ experiment }) => groupOf(experiment));
  return [...groups.values()]
    .flatMap((group) => group.map((cell, turn) => ({ cell, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ cell }) => cell);
}

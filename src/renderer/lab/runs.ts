import type { LabApi, LabChange } from '../../contract/lab.ts';
import type { RunSummary } from '../../contract/run.ts';
import { Query } from './query.svelte.ts';

const FEW = 100;

/** Every run, newest first. After the first answer it asks only for those that changed. */
export function followRuns(): Query<RunSummary[]> {
  const stale = new Set<string>();
  let held: { lab: LabApi; runs: RunSummary[] } | undefined;

  async function load(lab: LabApi): Promise<RunSummary[]> {
    const [ids, earlier] = [[...stale], held];
    stale.clear();
    held = undefined;
    const runs =
      earlier?.lab !== lab || ids.length > FEW
        ? await lab.listRuns()
        : [...(await lab.summaries(ids)), ...earlier.runs.filter(({ id }) => !ids.includes(id))];
    held = { lab, runs: runs.sort((a, b) => (a.createdAt < b.createdAt ? 1 : a.createdAt > b.createdAt ? -1 : 0)) };
    return held.runs;
  }

  return new Query(load, ({ runId }: LabChange) => runId !== undefined && stale.add(runId).size > 0);
}

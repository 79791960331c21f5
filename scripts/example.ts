// Writes resources/example from the finished cells of the workspace's grid `claims`: npx tsx scripts/example.ts
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { abridge } from '../src/benchmarks/alfworld/abridge.ts';
import { EXAMPLE, EXAMPLE_GRID, exampleId } from '../src/contract/example.ts';
import type { Experiment } from '../src/contract/experiment.ts';
import type { RecordedRollout } from '../src/contract/journal.ts';
import { isPrompted } from '../src/contract/methods.ts';
import { shippedExample } from '../src/main/example.ts';
import { requireGrid, runsOfCells } from '../src/main/grids.ts';
import { recordsOf } from '../src/main/studies.ts';
import { tellingTask } from '../src/reports/figures/case-study.ts';
import { methodsIn, Study } from '../src/reports/study.ts';
import { readAttempts, writeAttempt } from '../src/runs/attempts.ts';
import { readJson, writeJson } from '../src/runs/files.ts';
import { readRunRecord, runFolderAt, type RunFolder } from '../src/runs/folder.ts';
import { readMetrics } from '../src/runs/logs.ts';
import { workspaceAt } from '../src/runs/workspace.ts';

const STUDY = 'claims';
const KEPT_TASKS = 4;
const DIGITS = 4;

const [source, target] = [workspaceAt(), shippedExample()];
const grid = requireGrid(source, STUDY);
const [slice] = new Study(recordsOf(source, [STUDY])).slices;
/** The case study's task, and one each of other kinds. An id is split/kind-objects/trial. */
const byKind = Map.groupBy([tellingTask(methodsIn(slice))!, ...slice.samples[0].tasks], (id) => id.split('-')[0]);
const keptTasks = new Set([...byKind.values()].slice(0, KEPT_TASKS).map(([first]) => first));

const renamed = (experiment: Experiment): Experiment => ({ ...experiment, name: EXAMPLE });
const rounded = (_: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(DIGITS)) : value;
const abridged = (key: string, value: unknown): unknown => (key === 'observation' ? abridge(value as string) : value);

function copyRun(from: RunFolder, to: RunFolder): void {
  const record = readRunRecord(from);
  mkdirSync(to.attempts, { recursive: true });
  writeJson(to.record, { ...record, experiment: renamed(record.experiment) });
  for (const file of ['provenance', 'evaluations'] as const) copyFileSync(from[file], to[file]);
  readAttempts(from).forEach((attempt, index) => writeAttempt(to, index + 1, { ...attempt, pid: null, host: '' }));
  const metrics = readMetrics(from).map((row) => `${JSON.stringify(row, rounded)}\n`);
  writeFileSync(to.metrics, metrics.join(''));

  // The games' own texts are not the lab's to ship, so episodes are kept only as an abridging agent read them.
  if (isPrompted(record.experiment.method)) return;
  const lines = readFileSync(from.rollouts, 'utf8').trimEnd().split('\n');
  const kept = lines
    .map((line) => JSON.parse(line, abridged) as RecordedRollout)
    .filter(({ taskId, step }) => step === undefined && keptTasks.has(taskId));
  writeFileSync(to.rollouts, kept.map((rollout) => `${JSON.stringify(rollout)}\n`).join(''));
}

const cells = runsOfCells(source, grid).flatMap((run, index) =>
  run?.state === 'finished' ? { ...grid.cells[index], folder: run.folder } : [],
);
rmSync(target.home, { recursive: true, force: true });
for (const [index, { folder }] of cells.entries())
  copyRun(folder, runFolderAt(join(target.runs, exampleId(String(index + 1).padStart(2, '0')))));
writeJson(join(target.grids, `${EXAMPLE_GRID}.json`), {
  ...(readJson(join(source.grids, `${grid.id}.json`)) as object),
  name: EXAMPLE,
  cells: cells.map(({ variant, experiment }) => ({ variant, experiment: renamed(experiment) })),
});

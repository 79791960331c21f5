import type { Benchmark } from '../contract/benchmark.ts';
import { CPU } from '../contract/compute.ts';
import type { Journal } from '../contract/journal.ts';
import { Checkpoints } from '../methods/checkpoints.ts';
import { Workbench } from '../methods/workbench.ts';
import { readRunRecord, type RunFolder } from '../runs/folder.ts';
import { join } from 'node:path';
import type { Workspace } from '../runs/workspace.ts';
import { latest } from '../io/latest.ts';
import { planToRead } from './plans.ts';
import { fetchModel, locateModel } from './prepare-model.ts';

/** A run's model and adapters, to read from. It leaves the GPUs to the runs, has no benchmark, and cannot write. */
export const benchOf = latest(async (folder: RunFolder, workspace: Workspace): Promise<Workbench> => {
  const { experiment, modelCommit } = readRunRecord(folder);
  const located = await locateModel({ model: experiment.model, workspace, commit: modelCommit });
  const plan = planToRead(experiment.precision, located.shape, CPU);
  const model = { folder: await fetchModel(located), stamp: '', plan };
  const journal = {
    adapterFolder: (name: string) => join(folder.adapters, name),
    stopRequested: () => false,
  } as Journal;
  return new Workbench({ experiment, model, journal, benchmark: {} as Benchmark }, new Checkpoints(journal, false));
});

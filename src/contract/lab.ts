import type { Arguments } from './api/arguments.ts';
import { datasetsArguments, type DatasetsApi } from './api/datasets.ts';
import { draftsArguments, type DraftsApi } from './api/drafts.ts';
import { machineArguments, type MachineApi } from './api/machine.ts';
import { playgroundArguments, type PlaygroundApi } from './api/playground.ts';
import { runsArguments, type RunsApi } from './api/runs.ts';
import { studiesArguments, type StudiesApi } from './api/studies.ts';
import { transfersArguments, type TransfersApi } from './api/transfers.ts';

/** What every host offers. Bad input rejects with an `InputError`. */
export interface LabApi extends RunsApi, DraftsApi, StudiesApi, DatasetsApi, PlaygroundApi, MachineApi, TransfersApi {}

export const labArguments: Arguments<LabApi> = {
  ...runsArguments,
  ...draftsArguments,
  ...studiesArguments,
  ...datasetsArguments,
  ...playgroundArguments,
  ...machineArguments,
  ...transfersArguments,
};

export type Topic = 'queue' | 'grids' | 'datasets' | 'library' | 'machine' | 'chores';

/** One run, or one topic, has something new to read, whoever caused it. */
export interface LabChange {
  runId?: string;
  topic?: Topic;
}

/** What a host calls on its renderer. */
export interface LabEvents {
  changed(change: LabChange): void;
}

export interface Lab extends LabApi {
  /** Returns the function that unsubscribes. */
  onChange(listener: LabEvents['changed']): () => void;
  /** Runs go on, and so does the queue. */
  close(): Promise<void>;
}

import { rmSync } from 'node:fs';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import type { Lab, Preset } from '../contract/lab.ts';
import { isLive, type Run } from '../contract/run.ts';
import { requestStop, runStatus } from '../runs/attempts.ts';
import { createRunFolder, findRunFolder, listRunFolders, readRunRecord, type RunFolder } from '../runs/folder.ts';
import { readLogTail, readMetrics } from '../runs/logs.ts';
import type { EvaluationRequest } from '../runs/runner-api.ts';
import { workspaceAt } from '../runs/workspace.ts';
import { Library } from './library.ts';
import { experimentOf, presetIds, readPreset } from './experiments.ts';
import { isGrid } from './grid-plan.ts';
import { RunReader } from './run-reader.ts';
import { RunWatcher } from './run-watcher.ts';
import { askRunner, launchRunner } from './runners.ts';

interface LabOptions {
  /** The workspace. By default MULTI2_HOME, or else the user's data folder. */
  home?: string;
  /** Whether what this Lab starts skips the queue. */
  now?: boolean;
}

/** What only the command line may ask, since it names files and modules of this machine. */
export interface LocalLab extends Lab {
  /** Throws all that can be known against the model before a run, and gives its commit. */
  checkModel(experiment: Experiment): Promise<string | null>;
  startExperiment(experiment: Experiment, options?: { reuse?: boolean }): Promise<Run>;
  startEvaluation(id: string, evaluation: EvaluationRequest): Promise<void>;
}

/** Makes a function's throw a rejection, as the callers of an asynchronous API expect. */
function promised<Arguments extends unknown[], Value>(
  call: (...args: Arguments) => Value | Promise<Value>,
): (...args: Arguments) => Promise<Value> {
  return (...args) => new Promise((resolve) => resolve(call(...args)));
}

function listPresets(): Preset[] {
  const single = presetIds().filter((id) => !isGrid(readPreset(id)));
  return single.map((id) => ({ id, experiment: experimentOf(readPreset(id), []) }));
}

export const openLab = promised(({ home, now = false }: LabOptions = {}): LocalLab => {
  const workspace = workspaceAt(home);
  const library = new Library(workspace.home);
  const watcher = new RunWatcher(workspace.runs);
  const readers = new Map<string, RunReader>();

  function readerOf(folder: RunFolder): RunReader {
    const reader = readers.get(folder.id) ?? new RunReader(folder);
    readers.set(folder.id, reader);
    return reader;
  }

  /** Refuses a run of a newer format before anything reads or changes it. */
  function find(id: string): RunReader {
    const folder = findRunFolder(workspace.runs, id);
    readRunRecord(folder);
    return readerOf(folder);
  }

  const findCommit = async ({ model, endpoint }: Experiment): Promise<string | null> =>
    endpoint.url ? null : askRunner((runner) => runner.checkModel(model, workspace));

  /** The models that `checkModel` has passed. All the cells of a grid then get one commit. */
  const commits = new Map<string, Promise<string | null>>();
  const modelKey = ({ model, endpoint }: Experiment): string => `${endpoint.url} ${model}`;

  async function startExperiment(experiment: Experiment, { reuse = false } = {}): Promise<Run> {
    const modelCommit = await (commits.get(modelKey(experiment)) ?? findCommit(experiment));
    const folder = createRunFolder(workspace.runs, experiment, modelCommit, reuse);
    await launchRunner({ workspace, folder, now }).catch((error: unknown) => {
      rmSync(folder.path, { recursive: true });
      throw error;
    });
    return readerOf(folder).run();
  }

  return {
    presets: promised(listPresets),
    listRuns: promised(() => library.summaries(listRunFolders(workspace.runs).map(readerOf))),
    getRun: promised((id) => find(id).run()),
    metrics: promised((id, cursor) => readMetrics(find(id).folder, cursor)),
    getEpisode: promised((id, episodeId) => find(id).episodes.get(episodeId)),
    log: promised((id) => readLogTail(find(id).folder)),
    listEpisodes: promised((id, { stage, split }) =>
      find(id)
        .episodes.list()
        .filter((episode) => episode.stage === (stage ?? episode.stage) && episode.split === (split ?? episode.split)),
    ),

    checkModel(experiment) {
      const commit = commits.get(modelKey(experiment)) ?? findCommit(experiment);
      commits.set(modelKey(experiment), commit);
      return commit;
    },

    startExperiment,
    startRun: promised(({ preset, overrides = {} }) =>
      startExperiment(experimentOf(readPreset(preset), Object.entries(overrides))),
    ),

    stopRun: promised((id) => {
      const reader = find(id);
      if (isLive(runStatus(reader.folder).state)) requestStop(reader.folder);
      return reader.run();
    }),

    async resumeRun(id) {
      const reader = find(id);
      const { folder } = reader;
      if (runStatus(folder).state !== 'finished') await launchRunner({ workspace, folder, now });
      return reader.run();
    },

    async startEvaluation(id, evaluation) {
      const { folder } = find(id);
      const { state } = runStatus(folder);
      // A resume would rewind the logs, and the evaluation with them.
      if (state !== 'finished') {
        const remedy = isLive(state) ? 'Wait for it' : `Run \`multi2 resume ${folder.id}\` first`;
        throw new InputError(`Run ${folder.id} is ${state}, and only a finished run can be evaluated. ${remedy}.`);
      }
      await launchRunner({ workspace, folder, now, evaluation });
    },

    onChange: (listener) => watcher.subscribe(listener),
    close: promised(() => watcher.close()),
  };
});

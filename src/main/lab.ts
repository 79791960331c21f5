import { InputError } from '../contract/errors.ts';
import type { Lab, Preset } from '../contract/lab.ts';
import { isLive, type QueuedJob } from '../contract/run.ts';
import { runStatus } from '../runs/attempts.ts';
import { findRunFolder, listRunFolders, readRunRecord, type RunFolder } from '../runs/folder.ts';
import { readLogTail, readMetrics } from '../runs/logs.ts';
import type { EvaluationRequest } from '../runs/runner-api.ts';
import { workspaceAt } from '../runs/workspace.ts';
import { Library } from './library.ts';
import { experimentOf, presetIds, readPreset } from './experiments.ts';
import { isGrid } from './grid-plan.ts';
import { RunReader } from './run-reader.ts';
import { RunWatcher } from './run-watcher.ts';
import { adoptPreferences } from './preferences.ts';
import { Dispatcher } from './scheduler/dispatcher.ts';
import { Scheduler } from './scheduler/scheduler.ts';

const SCHEDULE_MILLISECONDS = 1000;

interface LabOptions {
  /** The workspace. By default MULTI2_HOME, or else the user's data folder. */
  home?: string;
  /** Whether what this Lab starts skips the queue. */
  now?: boolean;
}

export interface LocalLab extends Lab {
  dispatcher: Dispatcher;
  queue(): Promise<QueuedJob[]>;
  moveInQueue(id: string, place: number): Promise<void>;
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

  adoptPreferences(workspace);
  const scheduler = new Scheduler(workspace);
  const dispatcher = new Dispatcher(workspace, scheduler, now);
  const schedule = setInterval(() => void scheduler.advance().catch(console.error), SCHEDULE_MILLISECONDS).unref();

  return {
    dispatcher,
    queue: promised(() => scheduler.list()),
    moveInQueue: promised((id, place) => scheduler.move(find(id).folder.id, place)),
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

    async startRun({ preset, overrides = {} }) {
      return readerOf(await dispatcher.start(experimentOf(readPreset(preset), Object.entries(overrides)))).run();
    },

    async stopRun(id) {
      const reader = find(id);
      await dispatcher.stop([reader.folder]);
      return reader.run();
    },

    async resumeRun(id) {
      const reader = find(id);
      if (runStatus(reader.folder).state !== 'finished') await dispatcher.resume(reader.folder);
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
      await dispatcher.resume(folder, evaluation);
    },

    onChange: (listener) => watcher.subscribe(listener),
    close: promised(() => {
      clearInterval(schedule);
      watcher.close();
    }),
  };
});

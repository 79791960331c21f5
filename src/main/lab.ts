import type { Lab, LabApi } from '../contract/lab.ts';
import { workspaceAt } from '../runs/workspace.ts';
import { Analyst } from './analyst/pool.ts';
import { Chores } from './chores.ts';
import { Consultant } from './consultant.ts';
import { Library } from './library.ts';
import { adoptPreferences } from './preferences.ts';
import { RunReaders } from './run-reader.ts';
import { Dispatcher } from './scheduler/dispatcher.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import { datasetsService } from './services/datasets.ts';
import { draftsService } from './services/drafts.ts';
import { machineService } from './services/machine.ts';
import { playgroundService } from './services/playground.ts';
import { runsService } from './services/runs.ts';
import { asApi, type Parts } from './services/service.ts';
import { studiesService } from './services/studies.ts';
import { transfersService } from './services/transfers.ts';
import { Watcher } from './watcher.ts';

const SCHEDULE_MILLISECONDS = 1000;

interface LabOptions {
  /** The workspace. By default MULTI2_HOME, or else the user's data folder. */
  home?: string;
  /** Whether what this Lab starts skips the queue. */
  now?: boolean;
}

/** The command line has its experiments and grids from files, and hands them to the dispatcher itself. */
export interface LocalLab extends Lab {
  dispatcher: Dispatcher;
}

export async function openLab({ home, now = false }: LabOptions = {}): Promise<LocalLab> {
  const workspace = workspaceAt(home);
  adoptPreferences(workspace);
  const scheduler = new Scheduler(workspace);
  const parts: Parts = {
    workspace,
    scheduler,
    dispatcher: new Dispatcher(workspace, scheduler, now),
    library: new Library(workspace.home),
    readers: new RunReaders(workspace.runs),
    analyst: new Analyst(),
    chores: new Chores(),
    consultants: { light: new Consultant(), heavy: new Consultant() },
  };
  const watcher = new Watcher(workspace, parts.chores);
  const schedule = setInterval(() => void scheduler.advance().catch(console.error), SCHEDULE_MILLISECONDS).unref();

  return {
    ...asApi<LabApi>({
      ...runsService(parts),
      ...draftsService(parts),
      ...studiesService(parts),
      ...datasetsService(parts),
      ...playgroundService(parts),
      ...machineService(parts),
      ...transfersService(parts),
    }),
    dispatcher: parts.dispatcher,
    onChange: (listener) => watcher.subscribe(listener),
    async close() {
      clearInterval(schedule);
      watcher.close();
      for (const consultant of Object.values(parts.consultants)) consultant.dismiss();
      await parts.analyst.close();
    },
  };
}

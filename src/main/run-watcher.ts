import type { LabEvents } from '../contract/lab.ts';
import { isLive } from '../contract/run.ts';
import { runStatus } from '../runs/attempts.ts';
import { stampOf } from '../runs/files.ts';
import { listRunFolders, LOGS, type RunFolder } from '../runs/folder.ts';

const POLL_MILLISECONDS = 500;

interface Sighting {
  attempts: string;
  /** Null for a run at rest. */
  activity: string | null;
}

function sight(folder: RunFolder, earlier?: Sighting): Sighting {
  const attempts = stampOf(folder.attempts);
  if (earlier?.attempts === attempts && earlier.activity === null) return earlier;
  const { state } = runStatus(folder);
  const files = [folder.progress, folder.log, ...LOGS.map((log) => folder[log])];
  return { attempts, activity: isLive(state) ? [state, ...files.map(stampOf)].join() : null };
}

/** Polls while anyone listens: a runner's death changes no file, and network disks send no events. */
export class RunWatcher {
  private readonly listeners = new Set<LabEvents['changed']>();
  private sightings = new Map<string, Sighting>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly runsFolder: string) {}

  subscribe(listener: LabEvents['changed']): () => void {
    if (!this.timer) {
      this.poll();
      this.timer = setInterval(() => this.poll(), POLL_MILLISECONDS).unref();
    }
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.close();
    };
  }

  close(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.listeners.clear();
  }

  private poll(): void {
    const before = this.sightings;
    const now = new Map(
      listRunFolders(this.runsFolder).map((folder) => [folder.id, sight(folder, before.get(folder.id))]),
    );
    this.sightings = now;
    for (const runId of new Set([...before.keys(), ...now.keys()])) {
      const [was, is] = [before.get(runId), now.get(runId)];
      if (was?.attempts === is?.attempts && was?.activity === is?.activity) continue;
      for (const listener of this.listeners) listener({ runId });
    }
  }
}

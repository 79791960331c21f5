import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { LabChange, LabEvents, Topic } from '../contract/lab.ts';
import { isLive } from '../contract/run.ts';
import { runStatus } from '../runs/attempts.ts';
import { stampOf } from '../runs/files.ts';
import { listRunFolders, LOGS, type RunFolder } from '../runs/folder.ts';
import type { Workspace } from '../runs/workspace.ts';
import type { Chores } from './chores.ts';

const POLL_MILLISECONDS = 250;
/** A run at rest wakes through the queue, which sets off a sweep. The regular one is for clusters, and edits by hand. */
const POLLS_PER_SWEEP = 20;
const LONG_SILENCE_MILLISECONDS = 10 * 60_000;

interface Sighting {
  folder: RunFolder;
  files: string;
  /** Null for a run at rest or in the queue. */
  activity: string | null;
}

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();

function sight(folder: RunFolder, earlier?: Sighting): Sighting {
  const files = stampOf(folder.attempts) + stampOf(folder.tags);
  if (earlier?.files === files && earlier.activity === null) return earlier;
  // The first sweep is most of a start-up, and a runner's heartbeat keeps its attempts fresh.
  if (!earlier && Date.now() - changedAt(folder.attempts) > LONG_SILENCE_MILLISECONDS)
    return { folder, files, activity: null };
  const { state } = runStatus(folder);
  const written = [folder.progress, folder.log, ...LOGS.map((log) => folder[log])];
  return {
    folder,
    files,
    activity: isLive(state) && state !== 'queued' ? [state, ...written.map(stampOf)].join() : null,
  };
}

/** Polls while anyone listens: a runner's death changes no file, and network disks send no events. */
export class Watcher {
  private readonly listeners = new Set<LabEvents['changed']>();
  private readonly sightings = new Map<string, Sighting>();
  private readonly stamps = new Map<string, string>();
  private polls = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly workspace: Workspace,
    private readonly chores: Chores,
  ) {}

  subscribe(listener: LabEvents['changed']): () => void {
    if (!this.timer) {
      this.polls = 0;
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
    const { home, runs, queue, grids, datasets, trash } = this.workspace;
    const topics: Record<Topic, string> = {
      queue: stampOf(queue),
      grids: stampOf(grids),
      datasets: stampOf(datasets),
      library: stampOf(join(home, 'library.json')),
      machine: stampOf(join(home, 'preferences.json')) + stampOf(trash),
      chores: JSON.stringify(this.chores.list()),
    };
    const changed = (Object.keys(topics) as Topic[]).filter((topic) => this.differs(topic, topics[topic]));
    const sweeps = this.differs('runs', stampOf(runs) + topics.queue) || this.polls++ % POLLS_PER_SWEEP === 0;
    for (const runId of sweeps ? this.sweep() : this.glance()) this.tell({ runId });
    for (const topic of changed) this.tell({ topic });
  }

  private sweep(): string[] {
    const folders = new Map(listRunFolders(this.workspace.runs).map((folder) => [folder.id, folder]));
    const gone = [...this.sightings.keys()].filter((id) => !folders.has(id));
    for (const id of gone) this.sightings.delete(id);
    return [...gone, ...this.look([...folders.values()])];
  }

  private glance(): string[] {
    return this.look([...this.sightings.values()].flatMap(({ folder, activity }) => (activity === null ? [] : folder)));
  }

  /** Gives the ids of those that changed. */
  private look(folders: RunFolder[]): string[] {
    return folders.flatMap((folder) => {
      const was = this.sightings.get(folder.id);
      const is = sight(folder, was);
      this.sightings.set(folder.id, is);
      return was?.files === is.files && was.activity === is.activity ? [] : folder.id;
    });
  }

  private differs(name: string, stamp: string): boolean {
    const earlier = this.stamps.get(name);
    this.stamps.set(name, stamp);
    return earlier !== stamp;
  }

  private tell(change: LabChange): void {
    for (const listener of this.listeners) listener(change);
  }
}

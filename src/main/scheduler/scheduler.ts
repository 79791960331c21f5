// The queue of a workspace. Every app and command has a scheduler over the one stored queue, and any of them may go.
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { CPU, type Device } from '../../contract/compute.ts';
import { InputError, messageOf } from '../../contract/errors.ts';
import { isLive, type QueuedJob } from '../../contract/run.ts';
import {
  abandonAttempt,
  amendAttempt,
  attemptStatus,
  claimRun,
  newestAttempt,
  readAttempt,
} from '../../runs/attempts.ts';
import { listRunFolders, runFolderAt, type RunFolder } from '../../runs/folder.ts';
import type { EvaluationRequest } from '../../runs/runner-api.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { readPreferences } from '../preferences.ts';
import { launchRunner } from '../runners.ts';
import { Store } from '../store.ts';
import { capacityOf, dueJobs, type Capacity, type Demand } from './admission.ts';
import { Cluster, clusterQueueSchema, type Sent } from './cluster.ts';
import { keeperLives, startKeeper } from './keepers.ts';

const jobSchema = z.object({
  runId: z.string().regex(/^[\w-]+$/),
  attempt: z.int(),
  /** Machines that share a workspace each work through their own jobs. */
  host: z.string(),
  device: z.string(),
  gpus: z.array(z.custom<Device>()).optional(),
  memoryBytes: z.number(),
  group: z.string().optional(),
  now: z.boolean(),
  started: z.boolean(),
  keeper: z.uuid().optional(),
  evaluation: z.custom<EvaluationRequest>().optional(),
});
type Job = z.infer<typeof jobSchema>;

const queueSchema = z.object({
  version: z.literal(1),
  jobs: z.array(jobSchema),
  cluster: clusterQueueSchema.prefault({ askedAt: 0, sent: [] }),
});
type Queue = z.infer<typeof queueSchema>;

export interface Order extends Omit<Demand, 'started'> {
  folder: RunFolder;
  /** Absent for training. */
  evaluation?: EvaluationRequest;
  /** Whether it goes to the cluster. */
  leaves: boolean;
}

const kindOf = ({ evaluation }: Pick<Order, 'evaluation'>): QueuedJob['kind'] => (evaluation ? 'evaluate' : 'train');

function ownHost<Entry extends { host: string }>(jobs: Entry[]): Entry[] {
  const own = hostname();
  return jobs.filter(({ host }) => host === own);
}

function needingKeeper({ jobs, cluster }: Queue): (Job | Sent)[] {
  return ownHost([...jobs.filter(({ started }) => !started), ...cluster.sent]);
}

function fail(folder: RunFolder, attempt: number, error: unknown): void {
  amendAttempt(folder, attempt, {
    state: 'failed',
    error: { message: messageOf(error), input: error instanceof InputError },
  });
}

export class Scheduler {
  private readonly store: Store<Queue>;
  private readonly cluster: Cluster;
  private recovered = false;

  /** `keeper` names the keeper that has this process's environment, or that this process is. */
  constructor(
    private readonly workspace: Workspace,
    private keeper?: string,
  ) {
    this.store = new Store(workspace.queue, queueSchema, () => queueSchema.parse({ version: 1, jobs: [] }));
    this.cluster = new Cluster(workspace);
  }

  /** Sends the orders to the cluster, or puts them at the end of the queue and starts what is due. */
  async submit(orders: readonly Order[]): Promise<void> {
    await this.recover();
    const refusals = await this.send(orders.filter(({ leaves }) => leaves));
    await this.store.change((queue) => {
      for (const { folder, leaves, ...order } of orders) {
        if (leaves) continue;
        try {
          const attempt = claimRun(folder, kindOf(order), null, { expectedMemoryBytes: order.memoryBytes });
          queue.jobs.push({ ...order, runId: folder.id, attempt, host: hostname(), started: false });
        } catch (error) {
          refusals.push(error);
        }
      }
      return this.settle(queue);
    });
    if (refusals.length > 0) throw refusals[0];
  }

  /** Cheap when there is nothing to do, so it may be called often. */
  async advance(): Promise<void> {
    if (!this.recovered) await this.recover();
    const queue = this.store.read();
    const jobs = ownHost(queue.jobs);
    const busy =
      dueJobs(jobs, this.capacity()).length > 0 ||
      jobs.some((job) => job.started && !this.isLive(job)) ||
      this.unkept(queue).length > 0 ||
      this.cluster.isDue(queue.cluster);
    if (busy) await this.store.changeIfFree((queue) => this.settle(queue));
  }

  /** Fails the waiting runs that the queue lacks, as after a kill between their claim and its saving. They can resume. */
  async recover(): Promise<void> {
    this.recovered = true;
    const strays = ({ jobs, cluster }: Queue): RunFolder[] => {
      const listed = new Set([...jobs, ...cluster.sent].map(({ runId }) => runId));
      return listRunFolders(this.workspace.runs).filter(
        (folder) => !listed.has(folder.id) && attemptStatus(folder).state === 'queued',
      );
    };
    if (strays(this.store.read()).length === 0) return;
    // Claims are made under the lock, so with it none is halfway.
    await this.store.change((queue) => {
      for (const folder of strays(queue))
        abandonAttempt(folder, newestAttempt(folder), 'The queue lost this run. Resume it.');
    });
  }

  /** Drops the jobs that were stopped while they waited. */
  tidy(): Promise<void> {
    return this.store.change((queue) => this.settle(queue));
  }

  /** Those at work, then those that wait, in their order. */
  list(): QueuedJob[] {
    const { jobs, cluster } = this.store.read();
    const here = jobs.filter((job) => !job.started || this.isLive(job)).map((job) => ({ ...job, kind: kindOf(job) }));
    const there = cluster.sent.flatMap((sent) => {
      const state = this.cluster.stateOf(sent);
      return isLive(state) ? { ...sent, started: state !== 'queued' } : [];
    });
    return [...here, ...there]
      .sort((a, b) => Number(b.started) - Number(a.started))
      .map(({ runId, started, kind }) => ({ runId, started, kind }));
  }

  /** `place` counts the waiting jobs from 0. */
  move(runId: string, place: number): Promise<void> {
    return this.store.change((queue) => {
      const waiting = queue.jobs.filter(({ started }) => !started);
      const index = waiting.findIndex((job) => job.runId === runId);
      if (queue.cluster.sent.some((sent) => sent.runId === runId)) {
        throw new InputError(`Run ${runId} is on the cluster, where Slurm decides the order.`);
      }
      if (index < 0) throw new InputError(`Run ${runId} is not waiting in the queue.`);
      waiting.splice(place, 0, ...waiting.splice(index, 1));
      queue.jobs = [...queue.jobs.filter(({ started }) => started), ...waiting];
      return this.settle(queue);
    });
  }

  /** What this keeper has to see to: jobs to start, or only those on the cluster, or nothing. */
  keeps(): 'local' | 'cluster' | undefined {
    const kept = needingKeeper(this.store.read()).filter(({ keeper }) => keeper === this.keeper);
    if (kept.length === 0) return undefined;
    return kept.some((job) => 'device' in job) ? 'local' : 'cluster';
  }

  /** Later jobs get a new keeper, which has the environment as it then is. */
  forgetKeeper(): void {
    this.keeper = undefined;
  }

  /** Gives the refusals. Each order takes the lock anew, since a large grid takes minutes to send. */
  private async send(orders: readonly Order[]): Promise<unknown[]> {
    const refusals: unknown[] = [];
    // So that no job is made to wait for one that Slurm has forgotten.
    if (orders.length > 0) await this.tidy();
    let refused: unknown;
    for (const order of orders) {
      const [{ folder, memoryBytes, evaluation }, kind] = [order, kindOf(order)];
      const send = async ({ cluster }: Queue): Promise<void> => {
        const attempt = claimRun(folder, kind, null, { expectedMemoryBytes: memoryBytes, clusterStarts: 0 });
        const sent: Sent = { runId: folder.id, attempt, kind, host: hostname(), memoryBytes, jobs: [], news: '' };
        // What Slurm refuses once it would refuse for every cell.
        if (!refused) await this.cluster.send(cluster, sent, evaluation).catch((error: unknown) => (refused = error));
        if (refused) fail(folder, attempt, refused);
      };
      await this.store.change(send).catch((error: unknown) => refusals.push(error));
    }
    return refused ? [refused, ...refusals] : refusals;
  }

  private async settle(queue: Queue): Promise<void> {
    await this.cluster.settle(queue.cluster);
    queue.jobs = queue.jobs.filter((job) => this.isLive(job));
    const [unkept, capacity] = [this.unkept(queue), this.capacity()];
    for (const { job, device } of dueJobs(ownHost(queue.jobs), capacity)) {
      if (job.keeper === this.keeper || unkept.includes(job))
        await this.start(Object.assign(job, { device }), capacity);
    }
    const waiting = needingKeeper(queue);
    const orphans = waiting.filter((job) => unkept.includes(job));
    if (orphans.length === 0) return;
    // A keeper with no job left may be on its way out.
    const busy = waiting.some((job) => job.keeper === this.keeper && !orphans.includes(job));
    if (!busy) this.keeper = startKeeper(this.workspace);
    for (const job of orphans) job.keeper = this.keeper;
  }

  private async start(job: Job, { threads, memoryBytes }: Capacity): Promise<void> {
    const [folder, { attempt, evaluation }] = [this.folderOf(job), job];
    job.started = true;
    // A scheduler may have been killed after it started the runner, and before it saved the queue.
    if (readAttempt(folder, attempt)?.pid !== null) return;
    const room = { device: job.gpus?.find(({ id }) => id === job.device) ?? CPU, memoryBytes };
    await launchRunner({ workspace: this.workspace, folder, attempt, evaluation, room }, threads).catch(
      (error: unknown) => fail(folder, attempt, error),
    );
  }

  /** The jobs that no keeper would see to: new ones, and those left by a restart of the machine. */
  private unkept(queue: Queue): (Job | Sent)[] {
    const jobs = needingKeeper(queue);
    const keepers = [...new Set(jobs.flatMap(({ keeper }) => keeper ?? []))];
    const living = keepers.filter((keeper) => keeperLives(this.workspace, keeper));
    return jobs.filter(({ keeper = '' }) => !living.includes(keeper));
  }

  private capacity(): Capacity {
    return capacityOf(readPreferences(this.workspace).scheduler);
  }

  private folderOf({ runId }: Job): RunFolder {
    return runFolderAt(join(this.workspace.runs, runId));
  }

  private isLive(job: Job): boolean {
    return isLive(attemptStatus(this.folderOf(job), job.attempt).state);
  }
}

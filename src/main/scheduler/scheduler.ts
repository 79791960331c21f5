// The queue of a workspace. Every app and command has a scheduler over the one stored queue, and any of them may go.
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf } from '../../contract/errors.ts';
import { isLive, type QueuedJob } from '../../contract/run.ts';
import { amendAttempt, attemptStatus, claimRun } from '../../runs/attempts.ts';
import { runFolderAt, type RunFolder } from '../../runs/folder.ts';
import type { EvaluationRequest } from '../../runs/runner-api.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { readPreferences } from '../preferences.ts';
import { launchRunner } from '../runners.ts';
import { Store } from '../store.ts';
import { capacityOf, dueJobs, type Capacity, type Demand } from './admission.ts';
import { keeperLives, startKeeper } from './keepers.ts';

const jobSchema = z.object({
  runId: z.string().regex(/^[\w-]+$/),
  attempt: z.int(),
  /** Machines that share a workspace each work through their own jobs. */
  host: z.string(),
  device: z.string(),
  memoryBytes: z.number(),
  group: z.string().optional(),
  now: z.boolean(),
  started: z.boolean(),
  keeper: z.uuid().optional(),
  evaluation: z.custom<EvaluationRequest>().optional(),
});
type Job = z.infer<typeof jobSchema>;

const queueSchema = z.object({ version: z.literal(1), jobs: z.array(jobSchema) });
type Queue = z.infer<typeof queueSchema>;

export interface Order extends Omit<Demand, 'started'> {
  folder: RunFolder;
  /** Absent for training. */
  evaluation?: EvaluationRequest;
}

export class Scheduler {
  private readonly store: Store<Queue>;

  /** `keeper` names the keeper that has this process's environment, or that this process is. */
  constructor(
    private readonly workspace: Workspace,
    private keeper?: string,
  ) {
    this.store = new Store(workspace.queue, queueSchema, () => ({ version: 1, jobs: [] }));
  }

  /** Puts the orders at the end of the queue, and starts what is due. */
  async submit(orders: readonly Order[]): Promise<void> {
    const refusals: unknown[] = [];
    await this.store.change((queue) => {
      for (const { folder, ...order } of orders) {
        try {
          const attempt = claimRun(folder, order.evaluation ? 'evaluate' : 'train', null, order.memoryBytes);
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
    const jobs = this.ownHost(this.store.read());
    const watched = [...jobs.filter(({ started }) => started), ...this.unkept(jobs)];
    const due = dueJobs(jobs, this.capacity());
    const idle = due.length === 0 && watched.every((job) => job.started && this.isLive(job));
    if (!idle) await this.store.changeIfFree((queue) => this.settle(queue));
  }

  /** Drops the jobs that were stopped while they waited. */
  tidy(): Promise<void> {
    return this.store.change((queue) => this.settle(queue));
  }

  /** Those at work, then those that wait, in their order. */
  list(): QueuedJob[] {
    return this.store
      .read()
      .jobs.filter((job) => !job.started || this.isLive(job))
      .sort((a, b) => Number(b.started) - Number(a.started))
      .map(({ runId, started, evaluation }) => ({ runId, started, kind: evaluation ? 'evaluate' : 'train' }));
  }

  /** `place` counts the waiting jobs from 0. */
  move(runId: string, place: number): Promise<void> {
    return this.store.change((queue) => {
      const waiting = queue.jobs.filter(({ started }) => !started);
      const index = waiting.findIndex((job) => job.runId === runId);
      if (index < 0) throw new InputError(`Run ${runId} is not waiting in the queue.`);
      waiting.splice(place, 0, ...waiting.splice(index, 1));
      queue.jobs = [...queue.jobs.filter(({ started }) => started), ...waiting];
      return this.settle(queue);
    });
  }

  keepsJobs(): boolean {
    return this.store.read().jobs.some(({ keeper, started }) => keeper === this.keeper && !started);
  }

  /** Later jobs get a new keeper, which has the environment as it then is. */
  forgetKeeper(): void {
    this.keeper = undefined;
  }

  private async settle(queue: Queue): Promise<void> {
    queue.jobs = queue.jobs.filter((job) => this.isLive(job));
    const [jobs, capacity] = [this.ownHost(queue), this.capacity()];
    const unkept = this.unkept(jobs);
    for (const job of dueJobs(jobs, capacity)) {
      if (job.keeper === this.keeper || unkept.includes(job)) await this.start(job, capacity);
    }
    const waiting = unkept.filter(({ started }) => !started);
    if (waiting.length === 0) return;
    // A keeper with no job left may be on its way out.
    const busy = jobs.some((job) => job.keeper === this.keeper && !job.started && !waiting.includes(job));
    if (!busy) this.keeper = startKeeper(this.workspace);
    for (const job of waiting) job.keeper = this.keeper;
  }

  private async start(job: Job, { threads }: Capacity): Promise<void> {
    const [folder, { attempt, evaluation }] = [this.folderOf(job), job];
    job.started = true;
    await launchRunner({ workspace: this.workspace, folder, attempt, evaluation }, threads).catch((error: unknown) =>
      amendAttempt(folder, attempt, {
        state: 'failed',
        error: { message: messageOf(error), input: error instanceof InputError },
      }),
    );
  }

  /** The waiting jobs that no keeper would start: new ones, and those left by a restart of the machine. */
  private unkept(jobs: Job[]): Job[] {
    const keepers = [...new Set(jobs.flatMap(({ keeper }) => keeper ?? []))];
    const living = keepers.filter((keeper) => keeperLives(this.workspace, keeper));
    return jobs.filter(({ started, keeper = '' }) => !started && !living.includes(keeper));
  }

  private ownHost({ jobs }: Queue): Job[] {
    const own = hostname();
    return jobs.filter(({ host }) => host === own);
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

// Sends attempts to Slurm, and follows them there. Jobs report through their run's folder, as local runners do, and go on
// with no lab open. Slurm is asked only to learn of jobs that ended without a word.
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../contract/errors.ts';
import { isLive } from '../../contract/run.ts';
import { entryPath, packagePath } from '../../io/package.ts';
import { cancelPendingJobs, listJobs, submitJob, type SlurmJob } from '../../io/slurm.ts';
import { abandonAttempt, attemptPath, attemptStatus, requestStop } from '../../runs/attempts.ts';
import { writeJson } from '../../runs/files.ts';
import { readRunRecord, runFolderAt, type RunFolder } from '../../runs/folder.ts';
import { appendToLog } from '../../runs/journal.ts';
import { readStages } from '../../runs/progress.ts';
import { TIME_SIGNAL, type EvaluationRequest } from '../../runs/runner-api.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { readPreferences } from '../preferences.ts';
import { nodePath } from '../runners.ts';
import { stageJobsOf, type StageJob } from './stage-jobs.ts';

/** Over all the labs of a workspace, as a controller serves everyone on the cluster. */
const ASK_MILLISECONDS = 10_000;
const MEMORY_MARGIN = 1.5;
const WARNING_SECONDS = 300;
const MAX_JOBS = 100;
/** After these the run goes on in a new job. One that completed with its attempt open could not requeue itself. */
const CUT_SHORT = ['PREEMPTED', 'TIMEOUT', 'NODE_FAIL', 'BOOT_FAIL', 'COMPLETED'];
const ENDED = [...CUT_SHORT, 'CANCELLED', 'FAILED', 'OUT_OF_MEMORY', 'DEADLINE'];

const sentSchema = z.object({
  runId: z.string().regex(/^[\w-]+$/),
  attempt: z.int(),
  kind: z.enum(['train', 'evaluate']),
  /** The machine that sent it, whose keeper follows it. */
  host: z.string(),
  keeper: z.uuid().optional(),
  memoryBytes: z.number(),
  /** In the order in which they run. `key` names the stage of one that other cells may still wait for. */
  jobs: z.array(z.object({ id: z.string().regex(/^\d+$/), key: z.string().optional() })),
  /** What Slurm last said of it. */
  news: z.string().default(''),
});
export type Sent = z.infer<typeof sentSchema>;

export const clusterQueueSchema = z.object({ askedAt: z.number(), sent: z.array(sentSchema) });
type ClusterQueue = z.infer<typeof clusterQueueSchema>;

const hasEnded = (job?: SlurmJob): boolean => !job || ENDED.includes(job.state);

/** Works on the cluster's part of the stored queue, whose lock the caller holds. */
export class Cluster {
  constructor(private readonly workspace: Workspace) {}

  /** Sends a claimed attempt. A grid's cell leaves the stages that it shares to the cell that was sent first. */
  async send(queue: ClusterQueue, sent: Sent, evaluation?: EvaluationRequest): Promise<void> {
    const folder = this.folderOf(sent);
    const { experiment, reuse } = readRunRecord(folder);
    if (evaluation) writeJson(attemptPath(folder, sent.attempt, 'request'), evaluation);
    const stages = reuse && !evaluation ? stageJobsOf(experiment).slice(0, -1) : [];
    const others = queue.sent.flatMap(({ jobs }) => jobs);
    const reached = readStages(folder, [...stages.map(({ stage }) => stage), 'online'], 'queued', false);
    // Listed first, so that the jobs of a send that fails halfway are cancelled.
    queue.sent.push(sent);

    // Each waits for all before it, so that cancelling one in the middle starts no second runner.
    const after: string[] = [];
    for (const stage of stages.filter((_, index) => reached[index].status !== 'done')) {
      const shared = sent.jobs.length === 0 && others.find(({ key }) => key === stage.key);
      after.push(shared ? shared.id : await this.submit(sent, after, stage));
    }
    await this.submit(sent, after);
  }

  isDue({ askedAt, sent }: ClusterQueue): boolean {
    return sent.length > 0 && Math.abs(Date.now() - askedAt) >= ASK_MILLISECONDS;
  }

  /** Lets go of the attempts that are over, and if it is time asks Slurm about the others. */
  async settle(queue: ClusterQueue): Promise<void> {
    const over = queue.sent.filter((sent) => !isLive(this.stateOf(sent)));
    queue.sent = queue.sent.filter((sent) => !over.includes(sent));
    // A job that escapes this finds its attempt over, and exits.
    await cancelPendingJobs(over.flatMap(({ jobs }) => jobs.map(({ id }) => id))).catch(() => undefined);

    if (!this.isDue(queue)) return;
    // While the controller is away its jobs go on.
    const known = await listJobs().catch(() => undefined);
    queue.askedAt = Date.now();
    if (known) for (const sent of queue.sent) await this.follow(sent, known);
  }

  stateOf(sent: Sent): ReturnType<typeof attemptStatus>['state'] {
    return attemptStatus(this.folderOf(sent), sent.attempt).state;
  }

  private async follow(sent: Sent, known: Map<string, SlurmJob>): Promise<void> {
    const [folder, earlier] = [this.folderOf(sent), sent.news];
    for (const job of sent.jobs) if (hasEnded(known.get(job.id))) job.key = undefined;
    const { id } = sent.jobs.find((job) => !hasEnded(known.get(job.id))) ?? sent.jobs.at(-1)!;
    const job = known.get(id);
    const state = job?.state ?? 'unknown to Slurm';
    sent.news = `Slurm job ${id} is ${state}${state === 'PENDING' ? ` (${job?.reason})` : ''}`;
    if (!isLive(this.stateOf(sent))) return;
    // An end counts when it is seen twice, which gives the job's last words time to cross a network disk.
    if (sent.news !== earlier) return state === 'RUNNING' ? undefined : appendToLog(folder, sent.news);
    if (!hasEnded(job)) return;

    const fail = (advice: string): void => abandonAttempt(folder, sent.attempt, `${sent.news}. ${advice}`);
    if (state === 'CANCELLED' && this.stateOf(sent) === 'queued') requestStop(folder, sent.attempt);
    else if (state === 'OUT_OF_MEMORY') fail('Raise cluster.memoryGigabytes, and resume.');
    else if (CUT_SHORT.includes(state) && sent.kind === 'train' && sent.jobs.length < MAX_JOBS) {
      await this.submit(sent).catch((error: unknown) => fail(messageOf(error)));
    } else fail('See the log, and check that the nodes can reach the workspace, the lab and its Node.');
  }

  /** Adds a job that starts once those in `after` have ended in any way, and goes to the end of `until` or else of the run. */
  private async submit(sent: Sent, after: string[] = [], until?: StageJob): Promise<string> {
    const { partition, account, qos, constraint, cores, memoryGigabytes, timeMinutes } = readPreferences(
      this.workspace,
    ).cluster;
    const folder = this.folderOf(sent);
    const megabytes = memoryGigabytes === undefined ? (MEMORY_MARGIN * sent.memoryBytes) / 1e6 : 1000 * memoryGigabytes;
    const options = {
      ...{ partition, account, qos, constraint, nodes: 1, ntasks: 1, 'cpus-per-task': cores },
      'job-name': ['multi2', sent.runId, ...(until ? [until.stage] : [])].join('-'),
      gpus: ['auto', 'cpu'].includes(readRunRecord(folder).experiment.device) ? undefined : 1,
      mem: `${Math.ceil(megabytes)}M`,
      time: timeMinutes,
      signal: `B:${TIME_SIGNAL.slice('SIG'.length)}@${Math.min(WARNING_SECONDS, 15 * timeMinutes)}`,
      // An evaluation of its own keeps no checkpoint.
      [sent.kind === 'train' ? 'requeue' : 'no-requeue']: true as const,
      dependency: after.length > 0 ? ['afterany', ...after].join(':') : undefined,
      export: 'ALL',
      chdir: folder.path,
      // Slurm reads % in this path as a pattern.
      output: folder.log.replaceAll('%', '%%'),
      'open-mode': 'append',
    };
    const runner = [entryPath('batch'), this.workspace.home, sent.runId, String(sent.attempt)];
    const command = [
      packagePath('resources', 'slurm', 'job.sh'),
      nodePath(),
      ...runner,
      ...(until ? [until.stage] : []),
    ];
    const id = await submitJob(options, command, { ...process.env, MULTI2_THREADS: String(cores) });
    sent.jobs.push({ id, key: until?.key });
    appendToLog(
      folder,
      `Slurm job ${id} sent, for ${until?.stage ?? 'the rest'}${after.length > 0 ? `, after ${after.join(', ')}` : ''}`,
    );
    return id;
  }

  private folderOf({ runId }: Sent): RunFolder {
    return runFolderAt(join(this.workspace.runs, runId));
  }
}

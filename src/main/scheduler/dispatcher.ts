// Turns experiments, grids and evaluations into orders for the scheduler.
import { CPU } from '../../contract/compute.ts';
import type { Experiment } from '../../contract/experiment.ts';
import { isLive, isResumable, type Provenance } from '../../contract/run.ts';
import { readAttempts, requestStop, runStatus } from '../../runs/attempts.ts';
import { readJson } from '../../runs/files.ts';
import { createRunFolder, readRunRecord, type RunFolder } from '../../runs/folder.ts';
import type { EvaluationRequest, ModelFacts } from '../../runs/runner-api.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { refuseExample } from '../example.ts';
import { runsOfCells, settingsKey, type StoredGrid } from '../grids.ts';
import { placeHere, placeOnCluster } from '../placement.ts';
import { readPreferences } from '../preferences.ts';
import { askRunner } from '../runners.ts';
import type { Order, Scheduler } from './scheduler.ts';
import { groupOf, inTurns } from './turns.ts';

const ENDPOINT_BYTES = 0.4e9;

type Assessed = Pick<Order, 'device' | 'gpus' | 'memoryBytes' | 'leaves'> & { commit?: string | null };

/** Asks about each model and device once, so that all the cells of a grid get one commit. */
type Inquiry = Map<string, ModelFacts>;

export class Dispatcher {
  /** With `now`, what it starts skips the queue. */
  constructor(
    private readonly workspace: Workspace,
    private readonly scheduler: Scheduler,
    private readonly now: boolean,
  ) {}

  /** With `reuse`, the run takes over the stages that others have done with the same inputs. */
  async start(experiment: Experiment, reuse = false): Promise<RunFolder> {
    const order = this.create(experiment, await this.assess(experiment, new Map()), reuse);
    await this.scheduler.submit([order]);
    return order.folder;
  }

  /** Goes on with a run's training, or with `evaluation` evaluates it. */
  async resume(folder: RunFolder, evaluation?: EvaluationRequest): Promise<void> {
    refuseExample(folder.id);
    await this.scheduler.submit([{ ...this.orderFor(folder, await this.reassess(folder, new Map())), evaluation }]);
  }

  /** Queues every cell that is neither finished nor under way. */
  async fill(grid: StoredGrid): Promise<void> {
    const [{ id }, cells] = [grid, inTurns(grid.cells)];
    refuseExample(id);
    await this.scheduler.recover();
    // What cannot be had, or cannot fit, is found now, and not after the cells before it.
    const inquiry: Inquiry = new Map();
    const assessed = new Map<string, Assessed>();
    for (const [index, run] of runsOfCells(this.workspace, { cells }).entries()) {
      const { experiment } = cells[index];
      if (run && !isResumable(run.state)) continue;
      assessed.set(
        settingsKey(experiment),
        await (run ? this.reassess(run.folder, inquiry) : this.assess(experiment, inquiry)),
      );
    }
    // Read again, since another window or command may have queued some meanwhile.
    const orders = new Map<string, Order>();
    for (const [index, run] of runsOfCells(this.workspace, { cells }).entries()) {
      const { experiment } = cells[index];
      const key = settingsKey(experiment);
      const needs = assessed.get(key);
      if (!needs || orders.has(key)) continue;
      if (!run) orders.set(key, this.create(experiment, needs, true));
      else if (isResumable(run.state)) orders.set(key, this.orderFor(run.folder, needs));
    }
    // Cells that skip the queue must still take turns.
    await this.scheduler.submit([...orders.values()].map((order) => (this.now ? { ...order, group: id } : order)));
  }

  /** Does not wait for those at work to reach their checkpoint. */
  async stop(folders: readonly RunFolder[]): Promise<void> {
    // From the back, so that none starts in the room that another has just left.
    for (const folder of folders.toReversed()) if (isLive(runStatus(folder).state)) requestStop(folder);
    await this.scheduler.tidy();
  }

  /** Gives the runs that were at work or in the queue. */
  async stopGrid(grid: StoredGrid): Promise<RunFolder[]> {
    const live = runsOfCells(this.workspace, grid).flatMap((run) => (run && isLive(run.state) ? run.folder : []));
    await this.stop(live);
    return live;
  }

  private leaves({ endpoint }: Experiment): boolean {
    return readPreferences(this.workspace).cluster.enabled && !endpoint.url && !this.now;
  }

  /** Throws all that can be known against an experiment before it runs. */
  private async assess(experiment: Experiment, inquiry: Inquiry, pinned?: string | null): Promise<Assessed> {
    const [{ model, endpoint }, leaves] = [experiment, this.leaves(experiment)];
    if (endpoint.url) return { device: endpoint.url, memoryBytes: ENDPOINT_BYTES, leaves };
    const choice = { model, device: leaves ? 'cpu' : experiment.device, commit: pinned } as const;
    const key = JSON.stringify(choice);
    const facts = inquiry.get(key) ?? (await askRunner((runner) => runner.checkModel(choice, this.workspace)));
    inquiry.set(key, facts);
    const { devices, memory } = leaves
      ? placeOnCluster(experiment, facts)
      : placeHere(experiment, facts, readPreferences(this.workspace));
    const [first = CPU] = devices;
    const gpus = first.provider === 'cpu' ? undefined : devices;
    return { device: first.id, gpus, memoryBytes: memory.host, leaves, commit: facts.commit };
  }

  /** A run that began on the CPU stays there, and so ends as if it had never stopped. */
  private async reassess(folder: RunFolder, inquiry: Inquiry): Promise<Assessed> {
    const { experiment, modelCommit } = readRunRecord(folder);
    const earlier = readAttempts(folder).flatMap((attempt) => [attempt.peakMemoryBytes, attempt.expectedMemoryBytes]);
    const memoryBytes = Math.max(0, ...earlier);
    const wasOnCpu = (readJson(folder.provenance) as Provenance | undefined)?.device === CPU.name;
    if (wasOnCpu) return { device: experiment.endpoint.url ?? CPU.id, memoryBytes, leaves: this.leaves(experiment) };
    const assessed = await this.assess(experiment, inquiry, modelCommit);
    return { ...assessed, memoryBytes: Math.max(memoryBytes, assessed.memoryBytes) };
  }

  private create(experiment: Experiment, assessed: Assessed, reuse: boolean): Order {
    return this.orderFor(createRunFolder(this.workspace.runs, experiment, assessed.commit ?? null, reuse), assessed);
  }

  private orderFor(folder: RunFolder, { device, gpus, memoryBytes, leaves }: Assessed): Order {
    const { experiment, reuse } = readRunRecord(folder);
    const group = reuse ? groupOf(experiment) : undefined;
    return { folder, device, gpus, memoryBytes, leaves, group, now: this.now };
  }
}

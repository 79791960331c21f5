// Turns experiments, grids and evaluations into orders for the scheduler.
import type { Experiment } from '../../contract/experiment.ts';
import { isLive, isResumable } from '../../contract/run.ts';
import { readAttempts, requestStop, runStatus } from '../../runs/attempts.ts';
import { createRunFolder, readRunRecord, type RunFolder } from '../../runs/folder.ts';
import type { EvaluationRequest, ModelFacts } from '../../runs/runner-api.ts';
import type { Workspace } from '../../runs/workspace.ts';
import { memoryOf } from '../estimate.ts';
import { runsOfCells, settingsKey, type StoredGrid } from '../grids.ts';
import { askRunner } from '../runners.ts';
import { CPU } from './admission.ts';
import type { Order, Scheduler } from './scheduler.ts';

const REMOTE_MODEL: ModelFacts = { commit: null, parameters: 0, downloadBytes: 0 };

const modelKey = ({ model, endpoint }: Experiment): string => `${endpoint.url} ${model}`;

export class Dispatcher {
  /** With `now`, what it starts skips the queue. */
  constructor(
    private readonly workspace: Workspace,
    private readonly scheduler: Scheduler,
    private readonly now: boolean,
  ) {}

  /** Throws all that can be known against the model before a run. */
  async checkModel({ model, endpoint }: Experiment): Promise<ModelFacts> {
    return endpoint.url ? REMOTE_MODEL : askRunner((runner) => runner.checkModel(model, this.workspace));
  }

  /** With `reuse`, the run takes over the stages that others have done with the same inputs. */
  async start(experiment: Experiment, reuse = false): Promise<RunFolder> {
    const order = this.create(experiment, await this.checkModel(experiment), reuse);
    await this.scheduler.submit([order]);
    return order.folder;
  }

  /** Goes on with a run's training, or with `evaluation` evaluates it. */
  resume(folder: RunFolder, evaluation?: EvaluationRequest): Promise<void> {
    return this.scheduler.submit([{ ...this.orderFor(folder), evaluation }]);
  }

  /** Queues every cell that is neither finished nor under way. */
  async fill({ id, cells }: StoredGrid): Promise<void> {
    await this.scheduler.recover();
    // A model that cannot be had is found now, and not after the cells before it. All its cells get one commit.
    const models = new Map<string, ModelFacts>();
    for (const [index, run] of runsOfCells(this.workspace, cells).entries()) {
      const { experiment } = cells[index];
      if (!run && !models.has(modelKey(experiment)))
        models.set(modelKey(experiment), await this.checkModel(experiment));
    }
    // Read again, since another window or command may have queued some meanwhile.
    const orders = new Map<string, Order>();
    for (const [index, run] of runsOfCells(this.workspace, cells).entries()) {
      const { experiment } = cells[index];
      const [key, model] = [settingsKey(experiment), models.get(modelKey(experiment))];
      if (orders.has(key)) continue;
      if (run && isResumable(run.state)) orders.set(key, this.orderFor(run.folder));
      else if (!run && model) orders.set(key, this.create(experiment, model, true));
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
  async stopGrid({ cells }: StoredGrid): Promise<RunFolder[]> {
    const live = runsOfCells(this.workspace, cells).flatMap((run) => (run && isLive(run.state) ? run.folder : []));
    await this.stop(live);
    return live;
  }

  private create(experiment: Experiment, { commit, parameters }: ModelFacts, reuse: boolean): Order {
    const folder = createRunFolder(this.workspace.runs, experiment, commit, reuse);
    return { ...this.orderFor(folder), memoryBytes: memoryOf(experiment, parameters) };
  }

  private orderFor(folder: RunFolder): Order {
    const { experiment, reuse } = readRunRecord(folder);
    const { model, benchmark, seed, endpoint } = experiment;
    const needs = readAttempts(folder).flatMap((attempt) => [attempt.peakMemoryBytes, attempt.expectedMemoryBytes]);
    return {
      folder,
      device: endpoint.url ?? CPU,
      memoryBytes: Math.max(0, ...needs),
      group: reuse ? `${model} ${benchmark.name} ${seed}` : undefined,
      now: this.now,
    };
  }
}

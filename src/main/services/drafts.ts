import type { DraftsApi, Estimate } from '../../contract/api/drafts.ts';
import { InputError } from '../../contract/errors.ts';
import type { Experiment } from '../../contract/experiment.ts';
import type { Run } from '../../contract/run.ts';
import { departuresOf, valueAt } from '../../contract/settings.ts';
import type { ModelFacts } from '../../runs/runner-api.ts';
import { draftOf, isGridDraft, planOf, previewOf } from '../drafts.ts';
import { memoryOf, secondsOf } from '../estimate.ts';
import { experimentOf, presetIds, readPreset, readSource } from '../experiments.ts';
import { isGrid } from '../grid-plan.ts';
import { requireGrid, runsOfCells, storeGrid } from '../grids.ts';
import { readPreferences } from '../preferences.ts';
import { capacityOf } from '../scheduler/admission.ts';
import type { Parts, Service } from './service.ts';

const MEASURED_RUNS = 5;
const FRESH_MILLISECONDS = 30_000;

export function draftsService({ workspace, library, readers, dispatcher, consultants }: Parts): Service<DraftsApi> {
  /** A form asks at each change, and the hub need not hear of each. */
  const facts = new Map<string, Promise<ModelFacts>>();
  function factsOf(model: string): Promise<ModelFacts> {
    if (!facts.has(model)) {
      facts.set(
        model,
        consultants.light.ask((runner) => runner.checkModel(model, workspace)),
      );
      setTimeout(() => facts.delete(model), FRESH_MILLISECONDS).unref();
    }
    return facts.get(model)!;
  }

  /** The longest of the model's latest runs that did all their own work. A short one is mostly set-up. */
  async function measuredRuns(model: string): Promise<Run[]> {
    const finished = (await library.summaries(readers.all())).filter(
      (run) => run.model === model && run.state === 'finished',
    );
    const runs = finished.slice(0, 10 * MEASURED_RUNS).map(({ id }) => readers.find(id).run());
    return runs
      .filter(({ reused, provenance }) => reused.length === 0 && provenance)
      .sort((a, b) => b.elapsedSeconds - a.elapsedSeconds)
      .slice(0, MEASURED_RUNS);
  }

  async function estimate(experiments: Experiment[]): Promise<Estimate> {
    const { threads, cpuJobs, memoryBytes } = capacityOf(readPreferences(workspace).scheduler);
    const local = experiments.filter(({ endpoint }) => !endpoint.url);
    const total = { seconds: 0, measuredRuns: 0, memoryBytes: 0, downloadBytes: 0 };
    for (const model of new Set(local.map((experiment) => experiment.model))) {
      const [{ parameters, downloadBytes }, measured] = await Promise.all([factsOf(model), measuredRuns(model)]);
      total.downloadBytes += downloadBytes;
      total.measuredRuns += measured.length;
      for (const experiment of local.filter((other) => other.model === model)) {
        total.seconds += secondsOf(experiment, { parameters, threads }, measured) / Math.min(cpuJobs, local.length);
        total.memoryBytes = Math.max(total.memoryBytes, memoryOf(experiment, parameters));
      }
    }
    const seconds = local.length === experiments.length ? total.seconds : null;
    return { ...total, seconds, runs: experiments.length, availableMemoryBytes: memoryBytes };
  }

  return {
    presets: () =>
      presetIds().map((id) => {
        const source = readPreset(id);
        const description = String(valueAt(source.written, 'description'));
        return { id, description, experiment: isGrid(source) ? undefined : experimentOf(source, []) };
      }),

    readDraft({ kind, name }) {
      if (kind === 'run') return { changes: departuresOf(readers.find(name).run().experiment), reuse: true };
      if (kind === 'file') return draftOf(readSource(name));
      if (kind === 'preset') {
        const source = readPreset(name);
        return isGrid(source) ? draftOf(source) : { preset: name, changes: {} };
      }
      const { draft } = requireGrid(workspace, name);
      if (draft) return draft;
      throw new InputError('This grid was started from a file. Open that file here to extend it.');
    },

    preview: previewOf,

    estimate(draft) {
      const { cells } = planOf(draft);
      const runs = isGridDraft(draft) ? runsOfCells(workspace, cells) : [];
      return estimate(
        cells.filter((_, index) => runs[index]?.state !== 'finished').map(({ experiment }) => experiment),
      );
    },

    async start(draft) {
      const plan = planOf(draft);
      if (!isGridDraft(draft))
        return { kind: 'run', id: (await dispatcher.start(plan.cells[0].experiment, draft.reuse)).id };
      const grid = storeGrid(workspace, plan, draft);
      await dispatcher.fill(grid);
      return { kind: 'grid', id: grid.id };
    },
  };
}

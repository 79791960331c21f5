import type { DraftsApi, Estimate } from '../../contract/api/drafts.ts';
import { CPU, describeDevice, multipliedWeights } from '../../contract/compute.ts';
import { InputError } from '../../contract/errors.ts';
import { isExample } from '../../contract/example.ts';
import type { Experiment } from '../../contract/experiment.ts';
import type { Run } from '../../contract/run.ts';
import { departuresOf, valueAt } from '../../contract/settings.ts';
import type { ModelChoice, ModelFacts } from '../../runs/runner-api.ts';
import { draftOf, isGridDraft, planOf, previewOf } from '../drafts.ts';
import { imitationKey, secondsOf } from '../estimate.ts';
import { experimentOf, presetIds, readPreset, readSource } from '../experiments.ts';
import { isGrid } from '../grid-plan.ts';
import { requireGrid, runsOfCells, storeGrid } from '../grids.ts';
import { placeHere, placeOnCluster } from '../placement.ts';
import { readPreferences } from '../preferences.ts';
import { capacityOf } from '../scheduler/admission.ts';
import { groupOf } from '../scheduler/turns.ts';
import type { Parts, Service } from './service.ts';

const MEASURED_RUNS = 5;
const FRESH_MILLISECONDS = 30_000;

export function draftsService({ workspace, library, readers, dispatcher, consultants }: Parts): Service<DraftsApi> {
  /** A form asks at each change, and the hub need not hear of each. */
  const facts = new Map<string, Promise<ModelFacts>>();
  function factsOf({ model, device }: ModelChoice): Promise<ModelFacts> {
    const key = `${device} ${model}`;
    if (!facts.has(key)) {
      facts.set(
        key,
        consultants.light.ask((runner) => runner.checkModel({ model, device }, workspace)),
      );
      setTimeout(() => facts.delete(key), FRESH_MILLISECONDS).unref();
    }
    return facts.get(key)!;
  }

  /** The longest of the model's latest runs that did all their own work. A short one is mostly set-up. */
  async function measuredRuns({ model, precision }: Experiment, device: string): Promise<Run[]> {
    const finished = (await library.summaries(readers.all())).filter(
      (run) => run.model === model && run.state === 'finished' && !isExample(run.id),
    );
    const runs = finished.slice(0, 10 * MEASURED_RUNS).map(({ id }) => readers.find(id).run());
    return runs
      .filter(({ reused, provenance }) => reused.length === 0 && provenance?.device === device)
      .filter(({ experiment }) => experiment.precision === precision)
      .sort((a, b) => b.elapsedSeconds - a.elapsedSeconds)
      .slice(0, MEASURED_RUNS);
  }

  async function estimate(experiments: Experiment[]): Promise<Estimate> {
    const preferences = readPreferences(workspace);
    const { enabled: leaves } = preferences.cluster;
    const { threads, cpuJobs } = capacityOf(preferences.scheduler);
    const local = experiments.filter(({ endpoint }) => !endpoint.url);
    const [downloads, measured] = [new Map<string, number>(), new Map<string, Run[]>()];
    const [places, imitated] = [new Set<string>(), new Set<string | undefined>()];
    const groups = new Set(local.map(groupOf)).size;
    const total = { seconds: 0, memoryBytes: 0, deviceMemoryBytes: 0 };
    for (const experiment of local) {
      const { model, precision } = experiment;
      const facts = await factsOf({ model, device: leaves ? 'cpu' : experiment.device });
      const { devices, memory } = leaves
        ? placeOnCluster(experiment, facts)
        : placeHere(experiment, facts, preferences);
      const [device = CPU] = devices;
      const [name, { provider }] = [describeDevice(device), device];
      const key = `${name} ${precision} ${model}`;
      if (!measured.has(key)) measured.set(key, await measuredRuns(experiment, name));
      const seconds = secondsOf(
        experiment,
        { weights: multipliedWeights(facts.shape), threads, provider },
        measured.get(key)!,
        !imitated.has(imitationKey(experiment)),
      );
      imitated.add(imitationKey(experiment));
      total.seconds += seconds / Math.min(provider === 'cpu' ? cpuJobs : devices.length, groups);
      total.memoryBytes = Math.max(total.memoryBytes, memory.host);
      total.deviceMemoryBytes = Math.max(total.deviceMemoryBytes, memory.device);
      downloads.set(model, facts.downloadBytes);
      places.add(`${leaves ? 'The cluster' : provider === 'cpu' ? 'CPU' : name}, ${precision}`);
    }
    return {
      ...total,
      seconds: local.length === experiments.length ? total.seconds : null,
      runs: experiments.length,
      measuredRuns: [...measured.values()].flat().length,
      downloadBytes: [...downloads.values()].reduce((sum, bytes) => sum + bytes, 0),
      places: [...places],
    };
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
      const runs = isGridDraft(draft) ? runsOfCells(workspace, { cells }) : [];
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

import { once } from 'node:events';
import { withBenchmark } from '../../benchmarks/index.ts';
import type { MachineApi } from '../../contract/api/machine.ts';
import { InputError } from '../../contract/errors.ts';
import { isLive } from '../../contract/run.ts';
import { installCudaProvider } from '../../io/cuda.ts';
import { cachedModels, deleteCachedModel, hasHubToken, saveHubToken } from '../../io/hub-cache.ts';
import { hubCache, isRepoId } from '../../io/hub.ts';
import { examine } from '../doctor.ts';
import { findRuns } from '../grids.ts';
import { changePreferences, readPreferences } from '../preferences.ts';
import { askRunner, nodePath } from '../runners.ts';
import { capacityOf } from '../scheduler/admission.ts';
import { resolveBenchmark } from '../settings.ts';
import { damagedFiles } from '../store.ts';
import { discard, emptyTrash, listTrash, restore } from '../trash.ts';
import type { Parts, Service } from './service.ts';

export function machineService({ workspace, chores, scheduler, consultants }: Parts): Service<MachineApi> {
  /** Processes that are already up have the environment as it was. */
  function renewHelpers(): void {
    scheduler.forgetKeeper();
    for (const consultant of Object.values(consultants)) consultant.dismiss();
  }

  return {
    checks: () => examine(workspace),
    discard: (kind, names) => discard(workspace, kind, names),
    restore: (tickets) => tickets.forEach((ticket) => restore(workspace, ticket)),
    emptyTrash: () => emptyTrash(workspace),
    chores: () => chores.list(),
    cancelChore: (id) => chores.cancel(id),

    machine() {
      const preferences = readPreferences(workspace);
      return {
        workspace: workspace.home,
        preferences,
        capacity: capacityOf(preferences.scheduler),
        models: cachedModels(),
        modelCache: hubCache(),
        secrets: { hubToken: hasHubToken(), apiKey: Boolean(process.env.MULTI2_API_KEY) },
        trash: listTrash(workspace),
        damaged: damagedFiles(workspace.home),
      };
    },

    async installCuda() {
      await chores.run('Installing the CUDA provider', (_, signal) => installCudaProvider(nodePath(), signal));
      renewHelpers();
    },

    async changePreferences(changes) {
      await changePreferences(workspace, Object.entries(changes));
      renewHelpers();
    },

    setSecret(secret, given) {
      const value = given.trim();
      if (!/^[!-~]*$/.test(value)) throw new InputError('It holds a space or an unusual character. Copy it again.');
      if (secret === 'hubToken') saveHubToken(value);
      else process.env.MULTI2_API_KEY = value;
      renewHelpers();
    },

    downloadModel(id) {
      if (!isRepoId(id)) throw new InputError(`${JSON.stringify(id)} is not a Hugging Face id, such as owner/name.`);
      return chores.run(`Downloading ${id}`, async (onProgress, signal) => {
        await askRunner(
          (runner) => Promise.race([runner.fetchModel(id, workspace), once(signal, 'abort')]),
          (...report) => void (signal.aborted || onProgress(...report)),
        );
        signal.throwIfAborted();
      });
    },

    deleteModel(id) {
      const user = findRuns(workspace).find(({ state, experiment }) => isLive(state) && experiment.model === id);
      if (user) throw new InputError(`Run ${user.folder.id} uses ${id}. Stop it first.`);
      deleteCachedModel(id);
    },

    downloadBenchmark: (name) =>
      chores.run(`Downloading ${name}`, async (onProgress) => {
        const settings = resolveBenchmark(name, name === 'alfworld' ? ['download=true'] : []);
        await withBenchmark(settings, { dataFolder: workspace.benchmarks, onProgress }, (benchmark) =>
          benchmark.tasks('id'),
        );
      }),
  };
}

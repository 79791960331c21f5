import { basename } from 'node:path';
import type { DatasetsApi } from '../../contract/api/datasets.ts';
import type { Dataset } from '../../contract/dataset.ts';
import { DatasetBrowser } from '../../datasets/browser.ts';
import { listDatasets, readDataset } from '../../datasets/store.ts';
import { latest } from '../../io/latest.ts';
import { resolveExperiment } from '../settings.ts';
import type { Parts, Service } from './service.ts';
import { discardUpload, isUpload } from './transfers.ts';

export function datasetsService({ workspace, chores, consultants }: Parts): Service<DatasetsApi> {
  const open = latest((dataset: Dataset) => DatasetBrowser.open(workspace.datasets, dataset));
  const browse = async (name: string): Promise<DatasetBrowser> => open(await readDataset(workspace.datasets, name));

  return {
    listDatasets: () => listDatasets(workspace.datasets),
    datasetRows: async (name, filter, start, count) => (await browse(name)).rows(filter, start, count),
    datasetEpisode: async (name, index) => (await browse(name)).episode(index),

    async getDataset(name) {
      const browser = await browse(name);
      const [steps, subgoals, score] = (['steps', 'subgoals', 'score'] as const).map((column) =>
        browser.histogram(column),
      );
      return { ...browser.dataset, histograms: { steps, subgoals, score } };
    },

    async datasetTokens(name, index, model) {
      const [experiment, episode] = [resolveExperiment({ model }, []), await (await browse(name)).episode(index)];
      return consultants.light.ask((runner) => runner.tokenRows(experiment, episode, workspace));
    },

    importDataset: (request) =>
      chores.run(`Importing ${basename(request.source)}`, async (onProgress) => {
        const { importInto } = await import('../dataset-making.ts');
        const origin = isUpload(workspace, request.source) ? basename(request.source) : undefined;
        const dataset = await importInto(request, { workspace, onProgress, origin, onBadRow: () => undefined });
        discardUpload(workspace, request.source);
        return dataset;
      }),

    generateDataset: (changes, storing) =>
      chores.run('Generating a dataset', async (onProgress) => {
        const { generateInto } = await import('../dataset-making.ts');
        return generateInto(resolveExperiment({}, Object.entries(changes)), storing, { workspace, onProgress });
      }),
  };
}

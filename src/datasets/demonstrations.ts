import type { Benchmark } from '../contract/benchmark.ts';
import type { Dataset } from '../contract/dataset.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { BenchmarkSettings, Experiment } from '../contract/experiment.ts';
import { expertEpisodes } from './expert.ts';
import { readDataset, readEpisodes } from './store.ts';

interface DemonstrationsHost {
  datasetsFolder: string;
  onProgress?(done: number, total: number): void;
}

/** The episodes that an experiment trains on: the stored dataset that it names, or else its expert's. */
export async function loadDemonstrations(
  experiment: Experiment,
  benchmark: Benchmark,
  host: DemonstrationsHost,
): Promise<Episode[]> {
  const name = experiment.data.dataset;
  const dataset = name === undefined ? undefined : await readDataset(host.datasetsFolder, name);
  if (dataset) checkFit(dataset, experiment.benchmark);
  const source = dataset ? readEpisodes(host.datasetsFolder, dataset) : expertEpisodes(experiment, benchmark);
  const episodes: Episode[] = [];
  for await (const episode of source) {
    episodes.push(episode);
    host.onProgress?.(episodes.length, (dataset ?? experiment.data).episodes);
  }
  return episodes;
}

/** The benchmark judges sub-goals and adds hints by its own rule, so the data must be cut by the same one. */
function checkFit(dataset: Dataset, settings: BenchmarkSettings): void {
  if (dataset.benchmark !== settings.name) {
    throw new InputError(
      `The dataset ${dataset.name} holds ${dataset.benchmark} episodes, but the experiment's benchmark is ${settings.name}.`,
    );
  }
  if (settings.name === 'textcraft' && dataset.rule !== settings.subgoals) {
    throw new InputError(
      `The dataset ${dataset.name} is cut by the ${dataset.rule} rule, so training on it needs the benchmark setting ` +
        `\`subgoals: ${dataset.rule}\` (--set benchmark.subgoals=${dataset.rule}), not ${settings.subgoals}.`,
    );
  }
}

import type { Benchmark } from '../contract/benchmark.ts';
import type { Dataset } from '../contract/dataset.ts';
import type { Episode } from '../contract/episode.ts';
import type { Experiment } from '../contract/experiment.ts';
import { expertEpisodes } from './expert.ts';
import { writeDataset, type Destination } from './store.ts';
import { Tally, type TestTasks } from './summary.ts';

export interface GenerateOptions extends Destination {
  testTasks: TestTasks;
  onProgress?(done: number, total: number): void;
}

/** Stores the very episodes that the experiment would generate for itself. */
export function generateDataset(
  experiment: Experiment,
  benchmark: Benchmark,
  options: GenerateOptions,
): Promise<Dataset> {
  const { benchmark: settings, data, seed } = experiment;
  const tally = new Tally();
  async function* episodes(): AsyncGenerator<Episode> {
    let done = 0;
    for await (const episode of expertEpisodes(experiment, benchmark)) {
      tally.add(settings.name, episode, episode.taskId);
      options.onProgress?.(++done, data.episodes);
      yield episode;
    }
  }
  return writeDataset(options, episodes(), async () => ({
    benchmark: settings.name,
    rule: settings.name === 'textcraft' ? settings.subgoals : 'benchmark',
    source: `the expert of ${benchmark.version}, with seed ${seed} and mistake rate ${data.mistakeRate}`,
    ...(await tally.summary(settings.name, options.testTasks)),
  }));
}

import type { Benchmark } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import { seedOf } from '../contract/random.ts';

/** The expert's episodes on the training tasks in order, going round again with fresh seeds if there are too few. */
export async function* expertEpisodes(experiment: Experiment, benchmark: Benchmark): AsyncGenerator<Episode> {
  const { episodes, mistakeRate, variedShare } = experiment.data;
  const demonstrate = benchmark.demonstrate?.bind(benchmark);
  if (!demonstrate) {
    throw new InputError(
      `This ${experiment.benchmark.name} environment has no expert to generate demonstrations. ` +
        'Import recordings with `multi2 data import`, and name the dataset in `data.dataset`.',
    );
  }
  const tasks = await benchmark.tasks('train');
  if (tasks.length === 0) throw new InputError(`${experiment.benchmark.name} has no training tasks to demonstrate.`);

  const running: Promise<Episode>[] = [];
  try {
    for (let next = 0; next < episodes || running.length > 0;) {
      for (; next < episodes && running.length < (benchmark.concurrency ?? 1); next++) {
        const episode = demonstrate(tasks[next % tasks.length], {
          seed: seedOf(experiment.seed, 'expert', next),
          mistakeRate,
          variedShare,
        });
        // A failure is thrown when its turn comes; until then it must not count as unhandled.
        episode.catch(() => undefined);
        running.push(episode);
      }
      yield await running.shift()!;
    }
  } finally {
    await Promise.allSettled(running);
  }
}

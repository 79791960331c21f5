import type { Benchmark, Task } from '../contract/benchmark.ts';
import type { Experiment } from '../contract/experiment.ts';
import { CONVENTIONS } from './conventions.ts';
import { datasetNames, readDataset, readEpisodes } from './store.ts';

/**
 * The ids of those TextCraft tasks whose goal training could meet: in the training split, where the expert and online RL
 * play, or in the dataset. Undefined for other benchmarks, and once the dataset is gone.
 */
export async function seenAmong(
  tasks: readonly Task[],
  { benchmark: { name }, data }: Experiment,
  benchmark: Benchmark,
  datasetsFolder: string,
): Promise<Set<string> | undefined> {
  if (name !== 'textcraft') return undefined;
  const goalOf = (task: Task): string | undefined => CONVENTIONS[name].keyOf(task);
  const goals = new Set((await benchmark.tasks('train')).map(goalOf));
  if (data.dataset !== undefined) {
    if (!(await datasetNames(datasetsFolder)).includes(data.dataset)) return undefined;
    const episodes = readEpisodes(datasetsFolder, await readDataset(datasetsFolder, data.dataset));
    for await (const { taskId, task } of episodes) goals.add(goalOf({ id: taskId, source: task }));
  }
  return new Set(tasks.filter((task) => goals.has(goalOf(task))).map(({ id }) => id));
}

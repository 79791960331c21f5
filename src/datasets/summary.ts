import type { Benchmark, Task } from '../contract/benchmark.ts';
import type { DatasetSummary, Overlap, Spread } from '../contract/dataset.ts';
import type { Episode } from '../contract/episode.ts';
import { EnvironmentFault, InputError } from '../contract/errors.ts';
import type { BenchmarkName } from '../contract/experiment.ts';
import { CONVENTIONS } from './conventions.ts';

/** Gives test tasks by the name of their split or file. An `InputError` is the reason why there are none. */
export type TestTasks = (benchmark: BenchmarkName) => Promise<Record<string, Task[]>>;

export async function testSplitsOf(benchmark: Benchmark): ReturnType<TestTasks> {
  return { id: await benchmark.tasks('id'), ood: await benchmark.tasks('ood') };
}

export const isSolved = (score: number): boolean => score > 1 - 1e-6;

class Counts<Key> extends Map<Key, number> {
  add(key: Key): void {
    this.set(key, (this.get(key) ?? 0) + 1);
  }
}

/** Sums up episodes as they stream past. */
export class Tally {
  readonly notes = new Counts<string>();
  private readonly totals = { episodes: 0, executorRows: 0, steps: 0, failedCommands: 0, solved: 0 };
  private readonly stepsPerEpisode = new Counts<number>();
  private readonly subgoalsPerEpisode = new Counts<number>();
  private readonly stepsPerSubgoal = new Counts<number>();
  private readonly taskKeys = new Counts<string | undefined>();

  /** `taskId` is undefined for an episode whose row had none. */
  add(benchmark: BenchmarkName, { task, segments, score }: Episode, taskId: string | undefined): void {
    const known = taskId !== undefined || benchmark === 'textcraft';
    this.taskKeys.add(known ? CONVENTIONS[benchmark].keyOf({ id: taskId ?? '', source: task }) : undefined);
    const steps = segments.flatMap((segment) => segment.steps);
    this.totals.episodes++;
    this.totals.executorRows += segments.length;
    this.totals.steps += steps.length;
    this.totals.failedCommands += steps.filter(({ valid }) => !valid).length;
    if (isSolved(score)) this.totals.solved++;
    this.stepsPerEpisode.add(steps.length);
    this.subgoalsPerEpisode.add(segments.length);
    for (const segment of segments) this.stepsPerSubgoal.add(segment.steps.length);
  }

  async summary(benchmark: BenchmarkName, testTasks: TestTasks): Promise<DatasetSummary> {
    return {
      ...this.totals,
      plannerRows: this.totals.episodes,
      stepsPerEpisode: spreadOf(this.stepsPerEpisode),
      subgoalsPerEpisode: spreadOf(this.subgoalsPerEpisode),
      stepsPerSubgoal: spreadOf(this.stepsPerSubgoal),
      overlap: await this.overlap(benchmark, testTasks),
      notes: Object.fromEntries(this.notes),
    };
  }

  private async overlap(benchmark: BenchmarkName, testTasks: TestTasks): Promise<Overlap> {
    const unidentified = this.taskKeys.get(undefined) ?? 0;
    if (unidentified === this.totals.episodes) {
      return { checked: false, reason: `The rows do not say which ${benchmark} tasks they play.` };
    }
    try {
      const sets = Object.entries(await testTasks(benchmark)).map(([name, tasks]) => {
        const shared = tasks.flatMap((task) => {
          const key = CONVENTIONS[benchmark].keyOf(task);
          if (key === undefined) throw new InputError(`In ${name}, ${task.id} is not the id of a ${benchmark} task.`);
          return this.taskKeys.has(key) ? key : [];
        });
        const episodes = [...new Set(shared)].reduce((sum, key) => sum + this.taskKeys.get(key)!, 0);
        return { name, testTasks: tasks.length, sharedTasks: shared.length, episodes };
      });
      return { checked: true, by: benchmark === 'textcraft' ? 'goal' : 'task id', sets, unidentified };
    } catch (error) {
      if (error instanceof InputError || error instanceof EnvironmentFault)
        return { checked: false, reason: error.message };
      throw error;
    }
  }
}

/** Of two middle values, the median is the lower. */
function spreadOf(counts: Counts<number>): Spread {
  const entries = [...counts].sort(([left], [right]) => left - right);
  const size = entries.reduce((sum, [, count]) => sum + count, 0);
  let passed = 0;
  return {
    least: entries[0][0],
    median: entries.find(([, count]) => (passed += count) >= size / 2)![0],
    mean: entries.reduce((sum, [value, count]) => sum + value * count, 0) / size,
    most: entries.at(-1)![0],
  };
}

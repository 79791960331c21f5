// Runs, gathered so that only seeds are ever averaged together.
import type { AgentStage, BenchmarkName, Experiment } from '../contract/experiment.ts';
import type { GridResult } from '../contract/grid.ts';
import type { Evaluation, Score } from '../contract/journal.ts';
import { METHOD_NAMES, METHODS } from '../contract/methods.ts';
import type { RunRecord } from '../contract/report.ts';
import { finalStage, keepsBest } from '../contract/stages.ts';
import { benchmarkTitle, methodTitle, splitName } from './format.ts';
import { estimate, type Estimate, type Matrix } from './seeds.ts';
import { mean } from './statistics.ts';

/** Runs that differ only in their seed. */
export interface Group {
  variant: string;
  experiment: Experiment;
  runs: RunRecord[];
}

/** One agent of a group on one split, on the tasks that every seed played to the end. */
export class Sample {
  private estimated?: Estimate;

  constructor(
    readonly group: Group,
    readonly seeds: number[],
    readonly evaluations: Evaluation[],
    /** For each seed, the same tasks in the same order. */
    readonly scores: Score[][],
  ) {}

  get tasks(): string[] {
    return this.scores[0].map(({ taskId }) => taskId);
  }

  /** From 0 to 1. */
  get matrix(): Matrix {
    return this.scores.map((row) => row.map(({ score }) => score));
  }

  /** In points. */
  get performance(): Estimate {
    return (this.estimated ??= inPoints(estimate(this.matrix)));
  }

  get n(): string {
    return `${this.seeds.length}×${this.scores[0].length}`;
  }

  meanOf(measure: 'tokens' | 'computedTokens' | 'invalidRate' | 'loopRate'): number {
    return mean(this.evaluations.map((evaluation) => evaluation[measure]));
  }

  /** Undefined when nothing is left. */
  where(keepsTask: (score: Score) => boolean, keepsSeed: (seed: number) => boolean = () => true): Sample | undefined {
    const columns = this.scores[0].map(keepsTask);
    const rows = <Item>(items: Item[]): Item[] => items.filter((_, row) => keepsSeed(this.seeds[row]));
    const scores = rows(this.scores).map((row) => row.filter((_, column) => columns[column]));
    return scores.at(0)?.length ? new Sample(this.group, rows(this.seeds), rows(this.evaluations), scores) : undefined;
  }

  /** The part that `other` also has, so that the two can be paired. */
  sharedWith(other: Sample): Sample | undefined {
    const tasks = new Set(other.tasks);
    return this.where(
      ({ taskId }) => tasks.has(taskId),
      (seed) => other.seeds.includes(seed),
    );
  }
}

export function inPoints({ value, interval: [low, high] }: Estimate): Estimate {
  return { value: 100 * value, interval: [100 * low, 100 * high] };
}

export function sampleOf(
  group: Group,
  split: string,
  stage: AgentStage = finalStage(group.experiment),
): Sample | undefined {
  const checkpoint = keepsBest(stage) ? group.experiment.evaluation.checkpoint : 'last';
  const found = group.runs.flatMap(({ evaluations, experiment: { seed } }) => {
    const evaluation = evaluations.find(
      (each) => each.stage === stage && each.split === split && each.checkpoint === checkpoint,
    );
    return evaluation
      ? { seed, evaluation, byTask: new Map(evaluation.scores.map((score) => [score.taskId, score])) }
      : [];
  });
  const tasks = [...(found.at(0)?.byTask.keys() ?? [])]
    .filter((task) => found.every(({ byTask }) => byTask.has(task)))
    .sort();
  if (tasks.length === 0) return undefined;
  const scores = found.map(({ byTask }) => tasks.map((task) => byTask.get(task) as Score));
  return new Sample(
    group,
    found.map(({ seed }) => seed),
    found.map(({ evaluation }) => evaluation),
    scores,
  );
}

/** The final agents of one backbone on one split of one benchmark. */
export interface Slice {
  model: string;
  benchmark: BenchmarkName;
  split: string;
  /** As in "TextCraft OOD". */
  column: string;
  samples: Sample[];
}

/** Every setting that can change a score, by its path. */
function settingsOf({ experiment, evaluations }: RunRecord): Map<string, string> {
  const { name, description, seed, evaluation, ...settings } = experiment;
  const { checkpoint, tasks, validationTasks } = evaluation;
  const version = evaluations.at(0)?.benchmarkVersion;
  const entries = Object.entries({ ...settings, version, evaluation: { checkpoint, tasks, validationTasks } }).flatMap(
    ([key, value]): [string, unknown][] =>
      typeof value === 'object'
        ? Object.entries(value).map(([inner, each]) => [`${key}.${inner}`, each])
        : [[key, value]],
  );
  return new Map(entries.map(([path, value]) => [path, typeof value === 'string' ? value : JSON.stringify(value)]));
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown[]): Item[][] {
  return [...Map.groupBy(items, (item) => JSON.stringify(keyOf(item))).values()];
}

/** Runs under one name whose settings differ are told apart by those settings. Of two runs of a seed, the later counts. */
function groupsOf(namesakes: RunRecord[]): Group[] {
  const alike = groupBy(namesakes, (run) => [...settingsOf(run)]);
  const settings = alike.map(([run]) => settingsOf(run));
  const paths = [...new Set(settings.flatMap((own) => [...own.keys()]))];
  const differing = paths.filter((path) => settings.some((own) => own.get(path) !== settings[0].get(path)));
  return alike.map((runs, index) => {
    const [{ experiment, variant }] = runs;
    const bySeed = new Map(
      runs.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)).map((run) => [run.experiment.seed, run]),
    );
    return {
      variant: [
        methodTitle(experiment, variant),
        ...differing.map((path) => `${path} = ${settings[index].get(path) ?? 'unset'}`),
      ].join(', '),
      experiment,
      runs: [...bySeed.values()].sort((a, b) => a.experiment.seed - b.experiment.seed),
    };
  });
}

export class Study {
  readonly groups: Group[];
  readonly slices: Slice[];

  constructor(readonly runs: readonly RunRecord[]) {
    const rank = ({ experiment }: Group): number => METHOD_NAMES.indexOf(experiment.method);
    this.groups = groupBy(runs, ({ variant, experiment }) => [variant, experiment.model, experiment.benchmark.name])
      .flatMap(groupsOf)
      .sort((a, b) => rank(a) - rank(b));
    const finals = this.groups.flatMap((group) => {
      const splits = new Set(group.runs.flatMap(({ evaluations }) => evaluations.map(({ split }) => split)));
      const { model, benchmark } = group.experiment;
      return [...splits].flatMap((split) => {
        const sample = sampleOf(group, split);
        return sample ? { model, benchmark: benchmark.name, split, sample } : [];
      });
    });
    this.slices = groupBy(finals, ({ model, benchmark, split }) => [model, benchmark, split]).map((members) => {
      const [{ model, benchmark, split }] = members;
      const column = `${benchmarkTitle(benchmark)} ${splitName(split)}`;
      return { model, benchmark, split, column, samples: members.map(({ sample }) => sample) };
    });
  }
}

const kindOf = ({ group }: Sample): string => METHODS[group.experiment.method].kind;

/** Multi² and its baselines, or everything where there are only ablations. */
export function methodsIn({ samples }: Slice): Sample[] {
  const methods = samples.filter((sample) => kindOf(sample) !== 'ablation');
  return methods.length > 0 ? methods : samples;
}

/** Multi² first, then its variants. Empty where there is nothing to compare. */
export function ablationsIn({ samples }: Slice): Sample[] {
  const variants = samples.filter(
    (sample) => kindOf(sample) === 'ablation' || sample.group.experiment.method === 'multi2',
  );
  return variants.length > 1 ? variants : [];
}

export function finalResults({ slices }: Study): GridResult[] {
  return slices.flatMap(({ model, benchmark, split, samples }) =>
    samples.map(({ group, seeds, tasks, evaluations, performance }) => ({
      variant: group.variant,
      model,
      benchmark,
      stage: evaluations[0].stage,
      split,
      runs: group.runs.map(({ id }) => id),
      seeds: seeds.length,
      episodes: seeds.length * tasks.length,
      performance: performance.value,
      interval: performance.interval,
    })),
  );
}

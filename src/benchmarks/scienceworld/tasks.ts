import type { Split, Task } from '../../contract/benchmark.ts';
import {
  SCIENCEWORLD_TASKS,
  SCIENCEWORLD_VARIATIONS,
  type ScienceworldSettings,
  type ScienceworldTaskName,
} from '../../contract/benchmarks/scienceworld.ts';
import { InputError } from '../../contract/errors.ts';
import { Random } from '../../contract/random.ts';

export interface Variation {
  name: ScienceworldTaskName;
  index: number;
}

export function parseTaskId(id: string): Variation {
  const [, given, digits] = /^(.*):(\d+)$/.exec(id) ?? [];
  const name = SCIENCEWORLD_TASKS.find((task) => task === given);
  if (!name) {
    const expected = `a task and a variation, as in boil:0. The tasks are ${SCIENCEWORLD_TASKS.join(', ')}`;
    throw new InputError(`${JSON.stringify(id.slice(0, 100))} is not a ScienceWorld task. Give ${expected}.`);
  }
  const count = SCIENCEWORLD_VARIATIONS[name];
  if (Number(digits) >= count) throw new InputError(`${name} has variations 0 to ${count - 1}, and no ${digits}.`);
  return { name, index: Number(digits) };
}

/** The find and lifespan tasks are those whose test goals are worded as in training: the paper's ID split. */
const isSeen = (name: ScienceworldTaskName): boolean => /^(find|lifespan)-/.test(name);

/** How often a task comes round in the train split, where that is not once: most often where there is most to learn. */
const TRAIN_SHARES: Partial<Record<ScienceworldTaskName, number>> = {
  'find-animal': 2.5,
  'find-living-thing': 2,
  'find-non-living-thing': 1.5,
  'find-plant': 2.5,
  'lifespan-longest-lived': 3.5,
  'lifespan-longest-lived-then-shortest-lived': 3.5,
  'lifespan-shortest-lived': 3.5,
  'inclined-plane-determine-angle': 1.5,
  'inclined-plane-friction-named-surfaces': 1.5,
  'inclined-plane-friction-unnamed-surfaces': 1.5,
  'test-conductivity': 2.5,
  'test-conductivity-of-unknown-substances': 1.5,
  'use-thermometer': 3.5,
  'chemistry-mix': 0.5,
  'grow-fruit': 0.5,
  'mendelian-genetics-known-plant': 0.4,
  'mendelian-genetics-unknown-plant': 0.4,
};

/** The simulator's own split: two quarters to train on, one for development, the rest for testing. */
function variationsOf(name: ScienceworldTaskName, split: Split): number[] {
  const all = Array.from({ length: SCIENCEWORLD_VARIATIONS[name] }, (_, index) => index);
  const quarter = Math.floor(all.length / 4);
  if (split === 'train') return all.slice(0, 2 * quarter);
  if (split === 'validation') return all.slice(2 * quarter, 3 * quarter);
  return isSeen(name) === (split === 'id') ? all.slice(3 * quarter) : [];
}

/** One variation of every task, then more of each in turn, by its share. The draw is the same in every run. */
export function listTasks(split: Split, settings: ScienceworldSettings): Task[] {
  const testing = split === 'id' || split === 'ood';
  const chosen = testing || settings.trainTasks.length === 0 ? settings.tasks : settings.trainTasks;
  const shareOf = (name: ScienceworldTaskName): number => (split === 'train' ? TRAIN_SHARES[name] : undefined) ?? 1;
  return new Random('scienceworld', split)
    .shuffled(SCIENCEWORLD_TASKS)
    .filter((name) => chosen.length === 0 || chosen.includes(name))
    .flatMap((name) =>
      new Random('scienceworld', split, name)
        .shuffled(variationsOf(name, split))
        .slice(0, testing ? settings.testVariations : undefined)
        .map((index, place) => ({ id: `${name}:${index}`, round: place / shareOf(name) })),
    )
    .sort((first, second) => first.round - second.round)
    .map(({ id }) => ({ id }));
}

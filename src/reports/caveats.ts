import { isExample } from '../contract/example.ts';
import { isPrompted } from '../contract/methods.ts';
import { benchmarkTitle } from './format.ts';
import { groupBy, type Group, type Sample, type Slice } from './study.ts';

export const CAVEAT_MARK = '†';

export const INTERVAL_NOTE = 'Performance from 0 to 100, with 95% intervals over seeds and tasks; n is seeds × tasks.';

/** What two scores must share to be compared, each in words. */
function protocolOf({ group, evaluations, tasks }: Sample, usualTasks: string): string[] {
  const { maxSteps, patience, temperature, topP, topK } = group.experiment.agent;
  return [
    tasks.join() === usualTasks ? `${tasks.length} tasks` : `another set of ${tasks.length} tasks`,
    evaluations[0].benchmarkVersion,
    `${maxSteps} steps`,
    patience > 0 ? `giving up after ${patience} wasted steps` : 'never giving up',
    `temperature ${temperature}`,
    `top-p ${topP}`,
    `top-k ${topK}`,
  ];
}

const commonest = <Item>(items: Item[], keyOf: (item: Item) => unknown[]): Item =>
  groupBy(items, keyOf).reduce((most, group) => (group.length > most.length ? group : most))[0];

/** One note for a column whose tuned agents all read abridged texts, and else one for each that does. */
function abridgedNote({ variant, experiment }: Group, column: Sample[]): string {
  const all = column.every(({ group }) => group.experiment.agent.abridge || isPrompted(group.experiment.method));
  return `On ${benchmarkTitle(experiment.benchmark.name)}, ${all ? 'tuned agents read' : `${variant} reads`} abridged texts.`;
}

/** The samples that are not like the rest of their column, and the notes that say how. */
export function caveatsOf(slices: readonly Slice[]): { unlike: Set<Sample>; notes: string[] } {
  const [unlike, notes] = [new Set<Sample>(), new Set<string>()];
  for (const alike of groupBy(slices, ({ column }) => [column])) {
    const [{ column }] = alike;
    const samples = alike.flatMap((slice) => slice.samples);
    if (samples.length === 0) continue;
    const usualTasks = commonest(samples, ({ tasks }) => tasks).tasks.join();
    const protocol = (sample: Sample): string[] => protocolOf(sample, usualTasks);
    const usual = protocol(commonest(samples, protocol));
    for (const sample of samples) {
      const { group, evaluations, tasks } = sample;
      const differences = protocol(sample).flatMap((own, index) =>
        own === usual[index] ? [] : `${own}, not ${usual[index]}`,
      );
      if (differences.length > 0) {
        unlike.add(sample);
        notes.add(`${CAVEAT_MARK} ${group.variant} on ${column} is not comparable: ${differences.join('; ')}.`);
      }
      const asked = new Set(
        evaluations.flatMap(({ scores, faults }) => [...scores, ...faults].map(({ taskId }) => taskId)),
      );
      if (asked.size > tasks.length) {
        notes.add(
          `${group.variant} on ${column} leaves out ${asked.size - tasks.length} tasks that not every seed played to the end.`,
        );
      }
      if (group.runs.some(({ id }) => isExample(id))) notes.add(`${column} holds results of the lab's example study.`);
      if (group.experiment.agent.abridge && !isPrompted(group.experiment.method))
        notes.add(abridgedNote(group, samples));
      if (evaluations[0].benchmarkVersion.includes('code appends'))
        notes.add(`On ${column}, code appends recipes to sub-goals.`);
    }
  }
  return { unlike, notes: [...notes] };
}

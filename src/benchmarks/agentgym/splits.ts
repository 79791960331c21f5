import { splitSchema, type Split, type Task } from '../../contract/benchmark.ts';
import type { AgentgymSettings } from '../../contract/benchmarks/agentgym.ts';
import { InputError } from '../../contract/errors.ts';
import { Random } from '../../contract/random.ts';

const MAX_TASKS = 1_000_000;

/** Expands each split's ranges, and refuses a task that is listed twice: it would leak from training into a test. */
export function expandSplits(splits: AgentgymSettings['splits']): Record<Split, Task[]> {
  const owners = new Map<number, Split>();
  const tasks: Record<Split, Task[]> = { train: [], validation: [], id: [], ood: [] };
  for (const split of splitSchema.options) {
    for (const [range, from, to = from] of splits[split].matchAll(/(\d+)(?:\s*-\s*(\d+))?/g)) {
      const [first, last] = [Number(from), Number(to)];
      if (last < first) throw new InputError(`The range ${range} in benchmark.splits.${split} runs backwards.`);
      if (owners.size + last - first >= MAX_TASKS) throw new InputError('benchmark.splits lists over a million tasks.');
      for (let index = first; index <= last; index++) {
        const owner = owners.get(index);
        if (owner) throw new InputError(`benchmark.splits lists task ${index} twice: in ${owner} and in ${split}.`);
        owners.set(index, split);
        tasks[split].push({ id: String(index) });
      }
    }
    // Servers often order their tasks by kind or difficulty.
    tasks[split] = new Random('agentgym', split).shuffled(tasks[split]);
  }
  return tasks;
}

// Which stages of a grid's cell get a job of their own on a cluster, and what each waits for.
import type { Experiment } from '../../contract/experiment.ts';
import { stagesOf } from '../../contract/stages.ts';
import { settingsKey } from '../grids.ts';

type Stage = ReturnType<typeof stagesOf>[number];

/** The settings that first count in each stage. A mistake here costs time, and never changes a result. */
const FIRST_USED: Partial<Record<Stage, (keyof Experiment)[]>> = {
  warmup: ['warmup', 'evaluation'],
  offline: ['offline', 'critic', 'reward'],
  online: ['online', 'grpo', 'method'],
};

export interface StageJob {
  stage: Stage;
  /** Equal for cells that are the same up to the end of this stage. */
  key: string;
}

export function stageJobsOf(experiment: Experiment): StageJob[] {
  const stages = stagesOf(experiment);
  return stages.map((stage, index) => {
    const unused = stages.slice(index + 1).flatMap((later) => FIRST_USED[later] ?? []);
    const used = { ...experiment, ...Object.fromEntries(unused.map((name) => [name, undefined])) };
    return { stage, key: `${stage} ${settingsKey(used).slice(0, 16)}` };
  });
}

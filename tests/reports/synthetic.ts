import type { Evaluation } from '../../src/contract/journal.ts';
import { METHODS, type MethodName } from '../../src/contract/methods.ts';
import { Random } from '../../src/contract/random.ts';
import type { RunRecord } from '../../src/contract/report.ts';
import { finalStage } from '../../src/contract/stages.ts';
import { resolveExperiment } from '../../src/main/settings.ts';
import { evaluationOf, rolloutOf } from '../support/runs.ts';

interface Recipe {
  method?: MethodName;
  variant?: string;
  seed?: number;
  /** The share of tasks that are solved, roughly. */
  skill?: number;
  tasks?: number;
  settings?: object;
}

/** A made-up finished run. */
export function syntheticRun({
  method = 'multi2',
  variant,
  seed = 0,
  skill = 0.5,
  tasks = 30,
  settings,
}: Recipe = {}): RunRecord {
  const experiment = resolveExperiment({ method, seed, ...settings }, []);
  const random = new Random(method, seed);
  const evaluation = (stage: Evaluation['stage'], split: string, level: number): Evaluation => ({
    ...evaluationOf(stage, [], { split, tokens: 2000 / skill, computedTokens: 900, invalidRate: 0.2, loopRate: 0.1 }),
    progress: Array.from({ length: 50 }, (_, step) => level * Math.min(1, step / 20)),
    scores: Array.from({ length: tasks }, (_, task) => {
      const score = Number(random.float() < level * (1.2 - (task % 15) / 35));
      const blame = score === 0 && stage !== 'prompted' ? random.pick(['planner', 'executor'] as const) : undefined;
      const expertSteps = 1 + (task % 15);
      const counts = { steps: 20, invalidSteps: expertSteps, loopingSteps: task % 2 };
      return { taskId: `task-${task}`, score, expertSteps, blame, ...counts };
    }),
  });
  const last = finalStage(experiment);
  const stages: [Evaluation['stage'], number][] =
    last === 'online'
      ? [
          ['offline', 0.9],
          [last, 1],
          ['expertPlanner', 1.2],
        ]
      : [[last, 1]];
  const curve = () =>
    (last === 'online' ? (['offline', 'online'] as const) : []).flatMap((stage, half) =>
      [0, 10, 20].map((step) => ({
        stage,
        step,
        values: { validationPerformance: skill * (70 + (20 * half + step) * 0.7), validationEpisodes: 24 },
      })),
    );
  return {
    id: `${method}${seed}`,
    variant: variant ?? METHODS[method].title,
    createdAt: '2026-01-01T00:00:00.000Z',
    experiment,
    evaluations: experiment.evaluation.splits.flatMap((split) =>
      stages.map(([stage, level]) => evaluation(stage, split, level * skill)),
    ),
    metrics: curve,
    curve,
    rollout: ({ taskId }) => rolloutOf(taskId),
    provenance: () => undefined,
  };
}

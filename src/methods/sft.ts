import type { Role } from '../contract/experiment.ts';
import { Random } from '../contract/random.ts';
import { newAdapter } from '../engine/lora.ts';
import { adapterName } from './adapters.ts';
import type { Corpus } from './corpus.ts';
import { Learner } from './learner.ts';
import { imitationLoss } from './objectives.ts';
import type { Workbench } from './workbench.ts';

interface Course {
  stage: 'planner' | 'warmup';
  updates: number;
  /** Each role's rows in an update. They train one adapter. */
  rows: [role: Role, count: number][];
}

function imitate(bench: Workbench, corpus: Corpus, { stage, updates, rows }: Course): Promise<void> {
  const { experiment, backbone, checkpoints } = bench;
  const [[role]] = rows;
  const name = adapterName(experiment, role, 'warmup', 'last');
  const inputs = [corpus.stamp, updates, rows, experiment[stage].learningRate];
  return bench.shared(stage, { inputs, adapters: [name] }, async () => {
    const start = newAdapter(backbone.layout, new Random(experiment.seed, stage));
    const learner = new Learner(bench, stage, updates, { planner: start, executor: start });
    const streams = rows.map(([each, count]) => ({ lessons: corpus.lessons(each, stage), count }));
    await checkpoints.repeat(`${stage} updates`, updates, (step) =>
      learner.update({ [role]: imitationLoss(streams.flatMap(({ lessons, count }) => lessons(step * count, count))) }),
    );
    bench.publish(name, learner.agent[role]);
  });
}

/** Planner SFT and the executor's warm-up. One adapter for all gets the updates of both, and at least their rows. */
export async function imitateDemonstrations(bench: Workbench, corpus: Corpus): Promise<void> {
  const { planner, warmup, roles, method, grpo } = bench.experiment;
  if (roles === 'separate') {
    await imitate(bench, corpus, { stage: 'planner', ...planner, rows: [['planner', planner.batchSize]] });
    return imitate(bench, corpus, { stage: 'warmup', ...warmup, rows: [['executor', warmup.batchSize]] });
  }
  const updates = planner.updates + warmup.updates;
  const [episodes, segments] = [planner, warmup].map((own) => Math.ceil((own.updates * own.batchSize) / updates));
  const rows: Course['rows'] =
    roles === 'single'
      ? [['executor', episodes]]
      : [
          ['planner', episodes],
          ['executor', segments],
        ];
  const skipped = method === 'grpo' && grpo.start === 'backbone';
  return imitate(bench, corpus, { stage: 'warmup', updates: skipped ? 0 : updates, rows });
}

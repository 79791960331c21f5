import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import { Random } from '../contract/random.ts';
import { newAdapter } from '../engine/lora.ts';
import type { Turn } from '../engine/trainer.ts';
import { balancedByLength, epochs, type Stream } from './batches.ts';
import { executorName } from './evaluation.ts';
import { Learner } from './learner.ts';
import { imitationLoss } from './objectives.ts';
import type { Workbench } from './workbench.ts';

interface Marked {
  mistake?: boolean;
}

const isSound = ({ mistake }: Marked): boolean => !mistake;

/** Mistakes stay in the contexts, so that recovery is learnt, but carry no loss. */
const withoutMistakes = (turns: Turn[], marks: readonly Marked[]): Turn[] =>
  turns.filter((_, index) => isSound(marks[index]));

function imitate<Row>(
  bench: Workbench,
  stage: 'planner' | 'warmup',
  name: string,
  rows: Stream<Row>,
  turnsOf: (row: Row) => Turn[],
): Promise<void> {
  const { experiment, backbone, checkpoints } = bench;
  const { updates, batchSize } = experiment[stage];
  return checkpoints.once(stage, async () => {
    const learner = new Learner(bench, stage, updates, newAdapter(backbone.layout, new Random(experiment.seed, stage)));
    await checkpoints.repeat(`${stage} updates`, updates, (step) =>
      learner.update(imitationLoss(rows(step * batchSize, batchSize).flatMap(turnsOf))),
    );
    bench.publish(name, learner.adapter);
  });
}

export function requireSoundSteps(demonstrations: readonly Episode[]): void {
  const segments = demonstrations.flatMap((episode) => episode.segments);
  if (segments.some(isSound) && segments.some(({ steps }) => steps.some(isSound))) return;
  throw new InputError('The training data has nothing to imitate: it is empty, or all of it is marked as mistakes.');
}

export function trainPlanner(bench: Workbench, demonstrations: readonly Episode[]): Promise<void> {
  const episodes = demonstrations.filter(({ segments }) => segments.some(isSound));
  return imitate(bench, 'planner', 'planner', epochs(episodes, bench.experiment.seed, 'planner'), (episode) =>
    withoutMistakes(bench.contexts.plannerTurns(episode), episode.segments),
  );
}

export function warmUpExecutor(bench: Workbench, demonstrations: readonly Episode[]): Promise<void> {
  const { seed, data } = bench.experiment;
  const segments = demonstrations.flatMap((episode) => episode.segments).filter(({ steps }) => steps.some(isSound));
  const rows = balancedByLength(segments, data.lengthBalance, seed, 'warmup');
  return imitate(bench, 'warmup', executorName('warmup', 'last'), rows, (segment) =>
    withoutMistakes(bench.contexts.executorTurns(segment), segment.steps),
  );
}

import type { Adapter } from '../engine/lora.ts';
import type { Reading } from '../engine/decoding/decoder.ts';
import type { Turn } from '../engine/trainer.ts';
import type { Transition } from './critic.ts';
import type { RewardedSegment } from './rewards.ts';
import type { Workbench } from './workbench.ts';

export const lastFeatures = ({ features }: Reading): Float32Array => features[features.length - 1];

/** One transition for every step, the last included. `readings` begins with those of the segments' steps, in order. */
export function transitionsOf(segments: readonly RewardedSegment[], readings: readonly Reading[]): Transition[] {
  let index = 0;
  return segments.flatMap(({ steps, rewards }) =>
    steps.map(({ valid }, place) => {
      const reading = readings[index++];
      const next = place + 1 < steps.length ? readings[index].features[0] : undefined;
      return { observation: reading.features[0], action: lastFeatures(reading), reward: rewards[place], next, valid };
    }),
  );
}

export async function readTransitions(
  bench: Workbench,
  adapter: Adapter,
  segments: readonly RewardedSegment[],
): Promise<Transition[]> {
  const turns = segments.flatMap((segment) => bench.contexts.turns(segment));
  return transitionsOf(segments, await bench.decoder.readAfresh(adapter, turns));
}

/** Each sound step before the last, as if the executor had handed back there, which earns no success. */
function earlyEnds({ contexts }: Workbench, segment: RewardedSegment): { end: RewardedSegment; turn: Turn }[] {
  return segment.steps.slice(0, -1).flatMap((step, place) => {
    if (step.finished !== false || step.mistake) return [];
    const ending = { ...step, finished: true, tokens: undefined };
    const turn = { prompt: contexts.executor(segment, place).prompt, output: contexts.executorOutput(ending) };
    return { end: { ...segment, steps: [ending], rewards: [segment.rewards[place]] }, turn };
  });
}

/**
 * Adds a transition for each early end, at the cost of a few tokens. In demonstrations True is nearly always right, so a
 * critic that saw only them would value it above False everywhere, and teach the executor to give up.
 */
export async function readWithEarlyEnds(
  bench: Workbench,
  adapter: Adapter,
  segments: readonly RewardedSegment[],
): Promise<Transition[]> {
  const ends = segments.flatMap((segment) => earlyEnds(bench, segment));
  const turns = [...segments.flatMap((segment) => bench.contexts.turns(segment)), ...ends.map(({ turn }) => turn)];
  return transitionsOf([...segments, ...ends.map(({ end }) => end)], await bench.decoder.readAfresh(adapter, turns));
}

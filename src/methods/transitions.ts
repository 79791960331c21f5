import type { Adapter } from '../engine/lora.ts';
import type { Reading } from '../engine/decoding/decoder.ts';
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

/** The segment as if its executor had handed back at each sound step before the last, which earns no success. */
function earlyEnds(segment: RewardedSegment): RewardedSegment[] {
  return segment.steps.slice(0, -1).flatMap((step, place) => {
    if (step.finished !== false || step.mistake) return [];
    const steps = [...segment.steps.slice(0, place), { ...step, finished: true, tokens: undefined }];
    return { ...segment, steps, rewards: segment.rewards.slice(0, place + 1) };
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
  const ends = segments.flatMap(earlyEnds);
  const all = await readTransitions(bench, adapter, [...segments, ...ends]);
  const own = all.splice(0, segments.flatMap(({ steps }) => steps).length);
  return [...own, ...all.filter(({ next }) => !next)];
}

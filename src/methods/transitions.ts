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

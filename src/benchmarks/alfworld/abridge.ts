import { countdowns } from './subgoals.ts';
import { thingsSeen } from './text.ts';

const VIEW = /[Tt]he ([a-z]+ \d+)(?: is open\. In it)?, you see /;
const ROOM = 'You are in the middle of a room.';

/** A view becomes `desk 1: pen 2-1, mug 1`, with things counted down as in a sub-goal. */
export function abridge(text: string): string {
  const place = text.startsWith(ROOM) ? 'room' : VIEW.exec(text)?.[1];
  if (place) return `In ${place}: ${countdowns(thingsSeen(text)).join(', ') || 'nothing'}`;
  return text.replace(/^You arrive at [a-z]+ \d+\. /, '');
}

import { isRefusal } from '../subgoals.ts';
import { isAbove, order, read, succeeds, walk, type Family, type Script } from './script.ts';

function* measure(thing: string): Script<number> {
  return Number(read(/(-?\d+) degrees/, yield* order(`use thermometer on ${thing}`)));
}

function* fetchThermometer(start: string): Script {
  yield* walk(start, 'kitchen');
  yield* order('take thermometer');
}

function* sortByTemperature(start: string, ...names: string[]): Script {
  const [thing, room, threshold, aboveBox, belowBox, boxRoom] = names;
  yield* fetchThermometer(start);
  yield* walk('kitchen', room);
  yield* order(`take ${thing}`);
  // A thing cools or warms as it is carried, so it is measured beside the boxes.
  yield* walk(room, boxRoom);
  const box = (yield* isAbove(yield* measure(thing), Number(threshold))) ? aboveBox : belowBox;
  yield* order(`move ${thing} to ${box}`);
}

/** Names no box: watching the state and the temperature together is more than a small model learns. */
function* startMelting(start: string, substance: string): Script {
  yield* fetchThermometer(start);
  yield* order('open fridge');
  yield* order(`focus on ${substance}`);
  yield* measure(substance);
  if (yield* succeeds(`move ${substance} to stove`)) yield* order('activate stove');
}

/** The task names no room, so it tries the workshop and then the kitchen's stores. Returns what it carries. */
function* fetchSubstance(start: string, substance: string): Script<string> {
  yield* walk(start, 'workshop');
  const found = yield* succeeds(`take ${substance}`);
  yield* walk('workshop', 'kitchen');
  for (const store of ['cupboard', 'fridge', 'freezer']) yield* order(`open ${store}`);
  if (found) return substance;
  if (substance === 'water') {
    yield* order('move ceramic cup to sink');
    yield* order('activate sink');
  }
  const reply = yield* order(`take ${substance}`);
  if (!isRefusal(reply) || !reply.includes('liquid')) return substance;
  yield* order(`pick up cup containing ${substance}`);
  return `cup containing ${substance}`;
}

function* freeze(start: string, substance: string): Script {
  yield* order(`move ${yield* fetchSubstance(start, substance)} to freezer`);
}

/** The stove is too weak for metals. */
function* heat(start: string, substance: string): Script {
  const load = yield* fetchSubstance(start, substance);
  yield* walk('kitchen', 'foundry');
  yield* order('open blast furnace');
  yield* order(`move ${load} to blast furnace`);
  yield* order('activate blast furnace');
}

export const HEAT: Family[] = [
  [
    /temperature of (.+), which .*? the (.+?)\. .* above (\S+) .*? (\w+ box)\. .* (\w+ box)\. .* the (.+)\./,
    sortByTemperature,
  ],
  [/melting point of (.+), which/, startMelting],
  [/is to freeze (.+?)\./, freeze],
  [/is to (?:boil|melt|change the state of matter of) (.+?)\./, heat],
];

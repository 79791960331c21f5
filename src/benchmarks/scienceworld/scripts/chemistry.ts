import { order, read, visit, walk, type Family, type Script } from './script.ts';

const MIXTURES = new Map([
  ['green', ['blue', 'yellow']],
  ['orange', ['yellow', 'red']],
  ['violet', ['red', 'blue']],
]);

function* mix(vessel: string, paints: string[], result: string): Script {
  for (const paint of paints) yield* order(`pour ${paint} paint into ${vessel}`);
  yield* order(`mix ${vessel}`);
  yield* order(`focus on ${result} paint`);
}

/** A tertiary colour is named after a secondary one and the primary one that is added to it. */
function* mixPaint(start: string, colour: string): Script {
  const vessel = read(
    /\b(jug|bowl|(?:glass|ceramic|tin|paper) cup|metal pot) \(containing nothing/,
    yield* visit(start, 'art studio'),
  );
  const parts = colour.split('-');
  const secondary = parts.find((part) => MIXTURES.has(part)) ?? colour;
  const primaries = MIXTURES.get(secondary) ?? [];
  // With the whole table written out, a colour that training never asks for is still a look-up.
  yield { note: `mixes: ${[...MIXTURES].map(([result, pair]) => `${result} is ${pair.join(' ')}`).join(', ')}` };
  yield { note: `need ${secondary} is ${primaries.join(' ')}` };
  yield* mix(vessel, primaries, secondary);
  const added = parts.filter((part) => part !== secondary);
  if (added.length === 0) return;
  yield* order('open large cupboard');
  yield { note: `need ${colour}, have ${secondary}` };
  yield* mix(vessel, added, colour);
}

/** Goes no further, as the ingredients may be anywhere in the house. */
function* readRecipe(start: string, room: string): Script {
  yield* walk(start, room);
  yield* order('read recipe');
}

export const CHEMISTRY: Family[] = [
  [/might be found near the (.+?)\./, readRecipe],
  [/to create (\S+) paint/, mixPaint],
];

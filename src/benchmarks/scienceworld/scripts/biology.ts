import { order, read, succeeds, visit, walk, type Family, type Script } from './script.ts';

const LONG_LIVED = ['giant tortoise', 'parrot', 'crocodile', 'elephant', 'brown bear'];
const SHORT_LIVED = ['mouse', 'chameleon', 'ant', 'dragonfly', 'hedgehog'];

function* listAnimals(start: string): Script<string[]> {
  const view = yield* visit(start, 'outside');
  const animals = view.match(/(?<=^\ta )(?:(?:baby|hatchling|juvenile|adult) .+|.+ egg)$/gm) ?? [];
  yield { note: `animals: ${animals.join(', ')}` };
  return animals;
}

function* choose(start: string, kind: string): Script<{ thing: string; room: string }> {
  if (kind === 'plant') {
    const view = yield* visit(start, 'greenhouse');
    return { thing: read(/\ba ([a-z]+ (?:tree|plant)) in the/, view), room: 'greenhouse' };
  }
  if (kind !== 'non-living thing') return { thing: (yield* listAnimals(start))[0], room: 'outside' };
  yield* walk(start, 'kitchen');
  return { thing: 'lighter', room: 'kitchen' };
}

function* find(start: string, kind: string, box: string, boxRoom: string): Script {
  const { thing, room } = yield* choose(start, kind);
  // An egg may hatch on the way, but the name in this reply holds.
  const carried = read(/^You move the (.+) to the inventory/, yield* order(`take ${thing}`));
  yield* walk(room, boxRoom);
  yield* order(`move ${carried} to ${box}`);
}

function* compareLifespans(start: string, first: string, second?: string): Script {
  const animals = yield* listAnimals(start);
  const isHere = (species: string): boolean => animals.some((animal) => ` ${animal} `.includes(` ${species} `));
  const [longest, shortest] = [LONG_LIVED, SHORT_LIVED].map((known) => known.find(isHere));
  yield { note: `so longest ${longest}, shortest ${shortest}` };
  for (const wanted of second ? [first, second] : [first]) {
    yield { note: `need ${wanted}` };
    yield* order(`focus on ${wanted === 'longest' ? longest : shortest}`);
  }
}

/** Stops at the first stage: a second focus that comes too early or too late fails the task. */
function* animalStages(start: string, animal: string): Script {
  yield* walk(start, 'outside');
  yield* order(`focus on ${animal}`);
}

function* plantStages(start: string, plant: string): Script {
  yield* walk(start, 'outside');
  const grown = ['seedling', 'adult', 'reproducing'].map((stage) => `tree in the ${stage} stage`);
  for (const stage of ['seed', ...grown]) if (!(yield* succeeds(`focus on ${plant} ${stage}`))) return;
}

/** A pot that stands in the running sink is watered with no further step. */
function* sow(start: string, seedRoom: string, seedToWatch?: string): Script {
  yield* walk(start, seedRoom);
  yield* order('pick up seed jar');
  const view = yield* visit(seedRoom, 'greenhouse');
  const pot = read(/(flower pot \d+)/, view);
  if (/^\tsoil$/m.test(view)) yield* order(`move soil to ${pot}`);
  if (seedToWatch) {
    // Of several seeds in a pot, only one thrives.
    yield* order(`move ${seedToWatch} to ${pot}`);
    yield* order(`focus on ${seedToWatch} in ${pot}`);
  } else yield* order(`pour seed jar into ${pot}`);
  yield* order(`move ${pot} to sink`);
  yield* order('activate sink');
}

const growPlant = (start: string, plant: string, seedRoom: string): Script => sow(start, seedRoom, `${plant} seed`);
const startBreeding = (start: string): Script => sow(start, 'greenhouse');

export const BIOLOGY: Family[] = [
  [/find a\(n\) (.+?)\. .* to the (\w+ box) in the (.+)\./, find],
  [/with the (\w+) life span(?:, then the (\w+))?/, compareLifespans],
  [/life stages of the (.+) plant,/, plantStages],
  [/life stages of the (.+?),/, animalStages],
  [/grow a (.+) plant from seed\. .* in the (.+?)\./, growPlant],
  [/Seeds can be found in the (.+?)\./, sow],
  [/dominant or recessive/, startBreeding],
];

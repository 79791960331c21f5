// Writes the expert's knowledge of where things lie, from training games alone.
// Usage: npx tsx bench/alfworld/habitats.ts <games>
import { writeFileSync } from 'node:fs';
import { Facts } from '../../src/benchmarks/alfworld/facts.ts';
import { kindOf, parseChore } from '../../src/benchmarks/alfworld/text.ts';
import { gamesAt } from './games.ts';

/** object kind → receptacle kind → games in which it lay there, and the steps that searching all such took. */
const tallies = new Map<string, Map<string, { finds: number; steps: number }>>();
const sought = new Set<string>();

for await (const { game } of gamesAt(process.argv[2], ['train'])) {
  const chore = parseChore(game.task)!;
  sought.add(chore.object);
  if (chore.lamp) sought.add(chore.target);
  const facts = new Facts(game.facts);
  const objects = facts.firsts('inreceptacle');
  for (const kind of new Set(objects.map(kindOf))) {
    const tally = tallies.get(kind) ?? new Map<string, { finds: number; steps: number }>();
    tallies.set(kind, tally);
    for (const receptacle of facts.firsts('receptacleatlocation')) {
      const counts = tally.get(kindOf(receptacle)) ?? { finds: 0, steps: 0 };
      counts.steps += facts.has('openable', receptacle) ? 2 : 1;
      tally.set(kindOf(receptacle), counts);
    }
    const homes = objects
      .filter((name) => kindOf(name) === kind)
      .flatMap((name) => facts.seconds('inreceptacle', name));
    for (const home of new Set(homes.map(kindOf))) tally.get(home)!.finds++;
  }
}

/** One order serves all objects, which makes it easy to imitate: most finds for a step first. */
function findsPerStep(receptacle: string): number {
  const found = [...sought]
    .flatMap((kind) => tallies.get(kind)!.get(receptacle) ?? [])
    .filter(({ finds }) => finds > 0);
  return found.reduce((sum, { finds }) => sum + finds, 0) / found.reduce((sum, { steps }) => sum + steps, 0);
}

const habitats = [...sought].sort().map((kind) => {
  const homes = [...tallies.get(kind)!].filter(([, { finds }]) => finds > 0).map(([home]) => home);
  return [kind, homes.sort((a, b) => findsPerStep(b) - findsPerStep(a))];
});
const file = new URL('../../src/benchmarks/alfworld/habitats.json', import.meta.url);
writeFileSync(file, JSON.stringify(Object.fromEntries(habitats)));

// Seeded random play here and in the original package, compared turn by turn and timed. Exits with 1 on a difference.
// Usage: npx tsx bench/alfworld/agreement.ts <python with alfworld> <games> <games of each split> <steps>
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { demonstrate } from '../../src/benchmarks/alfworld/demonstration.ts';
import type { Game } from '../../src/benchmarks/alfworld/game.ts';
import { World } from '../../src/benchmarks/alfworld/world.ts';
import { Random } from '../../src/contract/random.ts';
import { gamesAt } from './games.ts';

interface Turn {
  observation: string;
  admissible: string[];
  won: boolean;
}

const [python, path, limit, steps] = process.argv.slice(2);
const verbCounts = new Map<string, number>();

/** Half of the games start from the expert's last step, which reaches goals. Rare verbs are favoured. */
function randomCommands(id: string, game: Game): string[] {
  const random = new Random('agreement', id);
  const world = new World(game);
  const { segments } = demonstrate(id, new World(game), { seed: 0, mistakeRate: 0.15 });
  const commands = random.below(2) ? segments.flatMap((segment) => segment.steps.map((step) => step.command)) : [];
  commands.pop();
  for (const command of commands) world.step(command);
  const everOffered = ['help', 'dance', 'Look', ' look ', 'go to'];
  for (let step = 0, done = false; step < Number(steps) && !done; step++) {
    const admissible = world.admissibleCommands();
    everOffered.push(...admissible.filter((command) => !everOffered.includes(command)));
    const verbs = admissible.map((command) => command.split(' ')[0]).filter((verb) => verb !== 'help');
    const verb = random.pick([...new Set(verbs), 'go', 'examine', ...verbs.filter((each) => /slice|use/.test(each))]);
    const knives = admissible.filter((command) => /^take \w*knife/.test(command));
    const choices = verb === 'take' && knives.length > 0 ? knives : admissible.filter((each) => each.startsWith(verb));
    const command = random.pick(choices.length === 0 || random.float() < 0.15 ? everOffered : choices);
    const outcome = world.step(command);
    const tallied = outcome.valid ? command.trim().split(' ')[0] : 'refused';
    verbCounts.set(tallied, (verbCounts.get(tallied) ?? 0) + 1);
    commands.push(command);
    done = outcome.done;
  }
  return commands;
}

const plays = [];
for await (const entry of gamesAt(path, ['validation', 'id', 'ood'], Number(limit))) {
  plays.push({ ...entry, commands: randomCommands(entry.id, entry.game) });
}
const replies = execFileSync(python, [fileURLToPath(new URL('original.py', import.meta.url))], {
  input: plays.map(({ content, commands }) => JSON.stringify({ content, commands })).join('\n'),
  encoding: 'utf8',
  maxBuffer: 2 ** 30,
}).split('\n');

const total = { games: plays.length, differing: 0, won: 0, steps: 0, ourMilliseconds: 0, originalMilliseconds: 0 };
for (const [index, { id, game, commands }] of plays.entries()) {
  const original = JSON.parse(replies[index]) as { turns: Turn[]; milliseconds: number };
  const world = new World(game);
  const turns: Turn[] = [{ observation: world.intro, admissible: world.admissibleCommands(), won: false }];
  const start = performance.now();
  for (const command of commands) {
    const { observation, done } = world.step(command);
    turns.push({ observation, admissible: world.admissibleCommands(), won: done });
  }
  total.ourMilliseconds += performance.now() - start;
  total.originalMilliseconds += original.milliseconds;
  total.steps += commands.length;
  total.won += Number(turns[commands.length].won);
  const first = turns.findIndex((turn, at) => !isDeepStrictEqual(turn, original.turns[at]));
  if (first < 0) continue;
  total.differing++;
  console.log(id, commands.slice(0, first), { ours: turns[first], original: original.turns[first] });
}
console.log(plays[0].game.dialect, total, 'random steps by verb:', Object.fromEntries(verbCounts));
console.log(`Steps are ${Math.round(total.originalMilliseconds / total.ourMilliseconds)} times as fast.`);
process.exitCode = total.differing > 0 ? 1 : 0;

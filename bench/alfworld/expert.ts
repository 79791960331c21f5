// The expert's win rate and the size of its demonstrations.
// Usage: npx tsx bench/alfworld/expert.ts <games> <mistake rate> <split>...
import { demonstrate } from '../../src/benchmarks/alfworld/demonstration.ts';
import { World } from '../../src/benchmarks/alfworld/world.ts';
import { splitSchema } from '../../src/contract/benchmark.ts';
import { gamesAt } from './games.ts';

const [path, mistakeRate, ...splits] = process.argv.slice(2);
const rows = [];
for (const split of splitSchema.array().parse(splits)) {
  const total = { games: 0, won: 0, within50: 0, steps: 0, subgoals: 0 };
  for await (const { id, game } of gamesAt(path, [split])) {
    const { segments, score } = demonstrate(id, new World(game), { seed: 0, mistakeRate: Number(mistakeRate) });
    const steps = segments.flatMap((segment) => segment.steps).length;
    if (score === 0) console.log(`Lost ${id}`);
    total.games++;
    total.won += score;
    total.within50 += steps <= 50 ? score : 0;
    total.steps += steps;
    total.subgoals += segments.length;
  }
  const mean = (sum: number): string => (sum / total.games).toFixed(1);
  rows.push({ split, ...total, steps: mean(total.steps), subgoals: mean(total.subgoals) });
}
console.table(rows);

// Writes which items the published TextCraft sets have as goals, from AgentTraj's file and ADaPT's test tasks.
import { readFileSync, writeFileSync } from 'node:fs';

const goalsIn = (path: string): string[] =>
  [...new Set(Array.from(readFileSync(path, 'utf8').matchAll(/Goal: craft ([a-z ]+)\./g), ([, goal]) => goal))].sort();

const [agenttraj, adapt] = process.argv.slice(2).map(goalsIn);
writeFileSync(
  new URL('../resources/textcraft/goals.json', import.meta.url),
  `${JSON.stringify({ agenttraj, adapt }, undefined, 2)}\n`,
);

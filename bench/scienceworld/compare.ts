// Replays what record.py printed through the lab, and compares every step. Exits 1 if a final score differs.
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadScienceworld } from '../../src/benchmarks/scienceworld/index.ts';
import { scienceworldSettings } from '../../src/contract/benchmarks/scienceworld.ts';

interface Recording {
  id: string;
  task: string;
  steps: { command: string; observation: string; score: number; done: boolean }[];
}

const lines = (await readFile(process.argv[2], 'utf8')).trim().split('\n');
const settings = scienceworldSettings.parse({ name: 'scienceworld', maxMoves: 1000 });
const benchmark = await loadScienceworld(settings, { dataFolder: join(tmpdir(), 'multi2-bench') });

console.log('task\toriginal\tlab\tsteps\tsame score and end\tsame text');
for (const { id, task, steps } of lines.map((line) => JSON.parse(line) as Recording)) {
  const environment = await benchmark.open({ id });
  let [score, sameScores, sameTexts] = [0, 0, 0];
  for (const step of steps) {
    const outcome = await environment.step(step.command);
    score = Math.round(100 * outcome.score);
    if (score === step.score && outcome.done === step.done) sameScores++;
    if (outcome.observation === step.observation) sameTexts++;
    if (outcome.done) break;
  }
  await environment.close?.();
  const original = steps[steps.length - 1].score;
  console.log([id, original, score, steps.length, sameScores, sameTexts].join('\t'));
  if (score !== original || environment.task !== task) process.exitCode = 1;
}
await benchmark.close?.();

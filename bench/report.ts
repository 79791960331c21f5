// Times reports over 200 made-up runs of 100 tasks a split, through the built command line.
// Usage: npm run build && npx tsx bench/report.ts [folder to keep the bundle in]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { METHOD_NAMES } from '../src/contract/methods.ts';
import { packagePath } from '../src/io/package.ts';
import { createRunFolder } from '../src/runs/folder.ts';
import { beginAttempt, rolloutOf } from '../tests/support/runs.ts';
import { syntheticRun } from '../tests/reports/synthetic.ts';

const home = mkdtempSync(join(tmpdir(), 'multi2-bench-'));
const cells = [0, 1, 2, 3, 4].flatMap((seed) =>
  ['textcraft', 'alfworld', 'scienceworld'].flatMap((benchmark) =>
    METHOD_NAMES.map((method, rank) => ({
      method,
      seed,
      tasks: 100,
      skill: 0.75 - Math.abs(rank - 5) * (rank < 5 ? 0.13 : 0.03),
      settings: { name: 'study', benchmark },
    })),
  ),
);
for (const cell of cells.slice(0, 200)) {
  const run = syntheticRun(cell);
  const { journal, update } = beginAttempt(createRunFolder(join(home, 'runs'), run.experiment, null));
  for (let step = 0; step < 500; step++)
    journal.metric({ stage: 'warmup', step, values: { loss: 1, gradientNorm: 1 } });
  for (const row of run.curve()) journal.metric(row);
  for (const { stage, split, scores } of run.evaluations)
    for (const { taskId } of scores) journal.rollout(rolloutOf(taskId, { stage, split }));
  for (const evaluation of run.evaluations) journal.evaluation(evaluation);
  update({ state: 'finished' });
}

const commands = {
  'every table': ['report', 'show', 'study'],
  'the main table as LaTeX': ['export', 'study', 'main', '--out', join(home, 'main.tex')],
  'a figure as PDF': ['export', 'study', 'horizon-textcraft-ood', '--out', join(home, 'horizon.pdf')],
  'the bundle': ['export', 'study', 'bundle', '--out', process.argv[2] ?? join(home, 'bundle')],
};
for (const [name, args] of Object.entries(commands)) {
  const start = performance.now();
  execFileSync(process.execPath, [packagePath('out', 'main', 'cli.js'), ...args], {
    env: { ...process.env, MULTI2_HOME: home },
    stdio: 'pipe',
  });
  console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
}
rmSync(home, { recursive: true });

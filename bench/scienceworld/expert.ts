// The expert's score and cost on validation tasks. Arguments: variations for each task, then settings as JSON.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadScienceworld } from '../../src/benchmarks/scienceworld/index.ts';
import { scienceworldSettings } from '../../src/contract/benchmarks/scienceworld.ts';

const [variations = '1', overrides = '{}'] = process.argv.slice(2);
const settings = scienceworldSettings.parse({ ...JSON.parse(overrides), name: 'scienceworld' });
const dataFolder = await mkdtemp(join(tmpdir(), 'multi2-bench-'));
const benchmark = await loadScienceworld(settings, { dataFolder });
const tasks = await benchmark.tasks('validation');
const nameOf = (id: string): string => id.split(':')[0];

console.log('task\tscore\tsub-goals\tsteps\tseconds');
for (const name of new Set(tasks.map(({ id }) => nameOf(id)).sort())) {
  const rows: number[][] = [];
  for (const task of tasks.filter(({ id }) => nameOf(id) === name).slice(0, Number(variations))) {
    const start = performance.now();
    const episode = await benchmark.demonstrate?.(task, { seed: 0, mistakeRate: 0 });
    if (!episode) throw new Error('ScienceWorld has no expert');
    const { segments } = episode;
    const steps = segments.flatMap((segment) => segment.steps);
    rows.push([100 * episode.score, segments.length, steps.length, (performance.now() - start) / 1000]);
  }
  const means = rows[0].map((_, column) => rows.reduce((sum, row) => sum + row[column], 0) / rows.length);
  console.log([name, ...means.map((mean) => mean.toFixed(1))].join('\t'));
}
await benchmark.close?.();
await rm(dataFolder, { recursive: true });

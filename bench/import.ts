// Times `multi2 data import` on one large dataset, as JSONL and as a single JSON array.
// Usage: npx tsx bench/import.ts [megabytes]
import { spawnSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { loadTextcraft } from '../src/benchmarks/textcraft/index.ts';
import { textcraftSettings } from '../src/contract/benchmarks/textcraft.ts';
import type { Dataset } from '../src/contract/dataset.ts';
import { experimentSchema } from '../src/contract/experiment.ts';
import { expertEpisodes } from '../src/datasets/expert.ts';

const CLI = fileURLToPath(new URL('../src/main/cli/index.ts', import.meta.url));
const bytes = Number(process.argv[2] ?? 500) * 1e6;

/** The expert's episodes as AgentGym turns. Thoughts are short, so a megabyte holds more steps than a real one. */
async function conversations(): Promise<string[]> {
  const benchmark = loadTextcraft(textcraftSettings.parse({ name: 'textcraft' }));
  const result: string[] = [];
  for await (const { task, segments } of expertEpisodes(experimentSchema.parse({}), benchmark)) {
    const turns = segments.flatMap(({ subgoal, steps }) =>
      steps.flatMap(({ command, observation }) => [
        { from: 'gpt', loss: true, value: `Thought:\n${subgoal}\n\nAction:\n${command}` },
        { from: 'human', loss: null, value: `Instruction:\n${observation}` },
      ]),
    );
    result.push(JSON.stringify([{ from: 'human', loss: null, value: `Instruction:\n${task}` }, ...turns]));
  }
  return result;
}

function* fileText(samples: string[], [opener, separator, closer]: string[]): Generator<string> {
  for (let index = 0, written = 0; written < bytes; index++) {
    const row = `{"item_id":"textcraft_${index}","conversations":${samples[index % samples.length]}}`;
    written += row.length;
    yield (index === 0 ? opener : separator) + row;
  }
  yield closer;
}

function measure(file: string, home: string): Record<string, number> {
  const usageFile = join(home, 'usage.json');
  const recordUsage = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`;
  const imports = ['--import', 'tsx', '--import', `data:text/javascript,${encodeURIComponent(recordUsage)}`];
  const start = performance.now();
  const { status, stdout } = spawnSync(process.execPath, [...imports, CLI, '--json', 'data', 'import', file], {
    env: { ...process.env, MULTI2_HOME: home },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const wallSeconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`The import ended with status ${status}.`);
  const { episodes, steps } = JSON.parse(String(stdout)) as Dataset;
  const usage = JSON.parse(readFileSync(usageFile, 'utf8')) as NodeJS.ResourceUsage;
  return {
    megabytes: Math.round(statSync(file).size / 1e6),
    episodes,
    steps,
    wallSeconds: Number(wallSeconds.toFixed(1)),
    cpuSeconds: Number(((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(1)),
    peakMegabytes: Math.round((usage.maxRSS * 1024) / 1e6),
  };
}

const samples = await conversations();
const results: Record<string, Record<string, number>> = {};
for (const [extension, punctuation] of Object.entries({ jsonl: ['', '\n', '\n'], json: ['[', ',', ']'] })) {
  const home = mkdtempSync(join(tmpdir(), 'multi2-bench-'));
  try {
    const file = join(home, `large.${extension}`);
    await pipeline(fileText(samples, punctuation), createWriteStream(file, { highWaterMark: 1 << 20 }));
    results[extension] = measure(file, home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
console.table(results);

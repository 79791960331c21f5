import { basename } from 'node:path';
import type { Outcome, Task } from '../../contract/benchmark.ts';
import { kindOf } from '../../io/paths.ts';
import { readUserFile } from '../user-file.ts';
import type { CliContext } from './context.ts';
import { inputLines } from '../lines.ts';

const MAX_MEGABYTES = 10;

export async function play(
  context: CliContext,
  name: string,
  idOrFile: string,
  options: { set?: string[] },
): Promise<void> {
  const settings = await context.benchmarkSettings(name, options.set);
  const task: Task =
    kindOf(idOrFile) === 'file'
      ? { id: basename(idOrFile), source: readUserFile(idOrFile, MAX_MEGABYTES) }
      : { id: idOrFile };

  const show = ({ observation, score: share, done, valid }: Outcome): void => {
    // The benchmark's own scale: ScienceWorld counts whole points.
    const score = settings.name === 'scienceworld' ? Math.round(100 * share) : share;
    context.print(
      { observation, score, done, valid },
      done ? `${observation}\n\nThe episode ended with score ${score}.` : observation,
    );
    if (!done && process.stdin.isTTY) process.stderr.write('> ');
  };

  await context.withBenchmark(settings, async (benchmark) => {
    const environment = await benchmark.open(task);
    try {
      const observation = [environment.task, environment.observation].filter(Boolean).join('\n\n');
      show({ observation, score: 0, done: false, valid: true });
      for await (const { text } of inputLines()) {
        const outcome = await environment.step(text);
        show(outcome);
        if (outcome.done) break;
      }
    } finally {
      // A pipe that is still open would keep the process alive.
      process.stdin.destroy();
      await environment.close?.();
    }
  });
}

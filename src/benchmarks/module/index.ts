import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { z } from 'zod';
import type { Benchmark, Environment, Task } from '../../contract/benchmark.ts';
import type { ModuleSettings } from '../../contract/benchmarks/module.ts';
import type { Episode } from '../../contract/episode.ts';
import { EnvironmentFault, InputError } from '../../contract/errors.ts';
import { Guard } from './guard.ts';
import * as schemas from './schemas.ts';

const MAX_MODULE_BYTES = 50 * 2 ** 20;

async function openEpisode(benchmark: Benchmark, task: Task, guard: Guard): Promise<Environment> {
  const opening = `open(${JSON.stringify(task.id)})`;
  const environment = await guard.run(opening, EnvironmentFault, () => benchmark.open(task));
  const given = guard.check(opening, schemas.environmentSchema, environment);
  const judge = (subgoal: string): (() => boolean) => {
    const verdict = guard.runNow('judge()', schemas.judgeSchema, () => environment.judge?.(subgoal)) as () => unknown;
    return () => guard.runNow("judge()'s function", schemas.verdictSchema, verdict);
  };
  return {
    task: given.task,
    observation: given.observation,
    async step(command) {
      const call = `step(${JSON.stringify(command)})`;
      const outcome = await guard.run(call, EnvironmentFault, () => environment.step(command));
      return guard.check(call, schemas.outcomeSchema, outcome);
    },
    judge: environment.judge && judge,
    state: environment.state && (() => guard.runNow('state()', schemas.textSchema, () => environment.state?.())),
    close: () => guard.run('close()', EnvironmentFault, () => environment.close?.()),
  };
}

function completeEpisode(taskId: string, { task, segments }: z.infer<typeof schemas.demonstrationSchema>): Episode {
  const flagged = segments.map((segment) => ({
    ...segment,
    steps: segment.steps.map((step, index) => ({ ...step, finished: index === segment.steps.length - 1 })),
  }));
  return { taskId, task, segments: flagged, score: Math.max(0, segments.at(-1)?.steps.at(-1)?.score ?? 0) };
}

async function hashOf(path: string): Promise<string> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile() || file.size > MAX_MODULE_BYTES) {
    throw new InputError(`benchmark.path should be a JavaScript file of at most 50 MB, and there is none at ${path}.`);
  }
  const source = await readFile(path);
  return createHash('sha256').update(source).digest('hex').slice(0, 12);
}

export async function loadModule(settings: ModuleSettings): Promise<Benchmark> {
  if (!settings.path) throw new InputError('Set benchmark.path to the JavaScript module with your environment.');
  const path = resolve(settings.path);
  const hash = await hashOf(path);
  const guard = new Guard(path, settings.timeoutSeconds);
  const benchmark = await guard.run('loading', InputError, async (): Promise<Benchmark> => {
    // The query makes a lab that stays open load the file again once it is edited.
    const exported = (await import(/* @vite-ignore */ `${pathToFileURL(path).href}?${hash}`)).default;
    return typeof exported === 'function' ? exported(settings.options) : exported;
  });
  const { version, concurrency } = guard.check('the default export', schemas.benchmarkSchema, benchmark);
  return {
    version: `module ${hash} ${version ?? ''}`.trim(),
    concurrency,
    async tasks(split) {
      const call = `tasks("${split}")`;
      return guard.check(call, schemas.tasksSchema, await guard.run(call, InputError, () => benchmark.tasks(split)));
    },
    open: (task) => openEpisode(benchmark, task, guard),
    demonstrate:
      benchmark.demonstrate &&
      (async (task, options) => {
        const call = `demonstrate(${JSON.stringify(task.id)})`;
        const given = await guard.run(call, InputError, () => benchmark.demonstrate?.(task, options));
        return completeEpisode(task.id, guard.check(call, schemas.demonstrationSchema, given));
      }),
    close: () => guard.run('close()', EnvironmentFault, () => benchmark.close?.()),
  };
}

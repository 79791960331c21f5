import { resolve } from 'node:path';
import { z } from 'zod';
import type { Experiment } from '../../contract/experiment.ts';
import { askRunner } from '../runners.ts';
import { resolveModel } from '../settings.ts';
import type { CliContext } from './context.ts';
import { inputLines, parseLine } from '../lines.ts';

const pairSchema = z.object({ prompt: z.string(), completion: z.string() });

export type LogprobsOptions = Pick<Experiment, 'model' | 'device' | 'precision'> & { adapter?: string };

export function logprobs(context: CliContext, { adapter, ...options }: LogprobsOptions): Promise<void> {
  return askRunner(async (runner) => {
    const choice = { ...options, model: resolveModel(options.model) };
    await runner.openScorer(choice, adapter === undefined ? null : resolve(adapter), context.workspace);
    try {
      for await (const line of inputLines()) {
        const { prompt, completion } = parseLine(
          line,
          pairSchema,
          'the input',
          '{"prompt": "...", "completion": "..."}',
        );
        const scored = await runner.score(prompt, completion);
        context.print(scored, JSON.stringify(scored));
      }
    } finally {
      process.stdin.destroy();
    }
  }, context.progress.update);
}

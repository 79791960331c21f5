import { resolve } from 'node:path';
import { z } from 'zod';
import { askRunner } from '../runners.ts';
import { resolveModel } from '../settings.ts';
import type { CliContext } from './context.ts';
import { inputLines, parseLine } from '../lines.ts';

const pairSchema = z.object({ prompt: z.string(), completion: z.string() });

export function logprobs(context: CliContext, { model, adapter }: { model: string; adapter?: string }): Promise<void> {
  return askRunner(async (runner) => {
    await runner.openScorer(resolveModel(model), adapter === undefined ? null : resolve(adapter), context.workspace);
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

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openScorer } from '../../src/engine/logprobs.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { prepareModel } from '../../src/workers/prepare-model.ts';
import { FIXTURES, scratchFolder } from './helpers.ts';

const scratch = scratchFolder();
const model = process.env.MULTI2_TEST_MODEL ?? '';

it(
  'SmolLM2-135M gives the tokens and log-probabilities of transformers in fp32',
  { timeout: 600_000 },
  async ({ skip }) => {
    skip(!model, 'Set MULTI2_TEST_MODEL=HuggingFaceTB/SmolLM2-135M-Instruct to download the model and compare');
    const score = await openScorer({
      modelFolder: await prepareModel({ model, workspace: workspaceAt(scratch), commit: null }),
    });
    const rows = JSON.parse(readFileSync(join(FIXTURES, 'smollm2-135m.json'), 'utf8')) as {
      prompt: string;
      completion: string;
      tokens: number[];
      logprobs: number[];
    }[];
    expect(rows).toHaveLength(3);
    for (const { prompt, completion, ...expected } of rows) {
      const { tokens, logprobs } = await score(prompt, completion);
      expect(tokens).toEqual(expected.tokens);
      expect(Math.max(...logprobs.map((value, index) => Math.abs(value - expected.logprobs[index])))).toBeLessThan(
        1e-3,
      );
    }
  },
);

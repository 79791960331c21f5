// A training step and some decoding on random weights in a real model's shape: the peak memory, against the estimate.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { CPU, PRECISIONS, type Precision } from '../src/contract/compute.ts';
import { experimentSchema } from '../src/contract/experiment.ts';
import { memoryOf } from '../src/contract/memory.ts';
import { planFor } from '../src/contract/plan.ts';
import { Random } from '../src/contract/random.ts';
import { Backbone } from '../src/engine/backbone.ts';
import { readBackboneConfig } from '../src/engine/config.ts';
import { Decoder } from '../src/engine/decoding/decoder.ts';
import { newAdapter } from '../src/engine/lora.ts';
import { adamStep, newAdamState } from '../src/engine/optimizer.ts';
import { Trainer } from '../src/engine/trainer.ts';
import { SHAPES, writeRandomModel, type ShapeName } from './random-model.ts';

const [PROMPT_TOKENS, NEW_TOKENS] = [24, 4];

const command = new Command('npx tsx bench/memory.ts')
  .addArgument(new Argument('<shape>').choices(Object.keys(SHAPES)))
  .addOption(new Option('--precision <name>').choices(PRECISIONS).default('float16'))
  .option('--gigabytes <limit>', 'the memory that the run is planned for', Number, 16)
  .option('--tokens <count>', 'in the training step, of which the last 30% are under the loss', Number, 1024)
  .option('--layers <count>', "in place of the model's own", Number)
  .parse();
const { precision, gigabytes, tokens, layers } = command.opts<{
  precision: Precision;
  gigabytes: number;
  tokens: number;
  layers?: number;
}>();

const folder = mkdtempSync(join(tmpdir(), 'multi2-memory-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
writeRandomModel(folder, command.args[0] as ShapeName, layers ? { num_hidden_layers: layers } : {});

const experiment = experimentSchema.parse({ precision, agent: { contextTokens: tokens } });
const shape = readBackboneConfig(folder);
const plan = planFor(experiment, shape, CPU, 1e9 * gigabytes);
const scored = Math.round(0.3 * tokens);
const estimate = memoryOf(shape, experiment.lora, plan, { tokens, scored, cachedTokens: PROMPT_TOKENS + NEW_TOKENS });

async function timed<Result extends object>(work: string, run: () => Promise<Result>): Promise<Result> {
  const started = performance.now();
  const result = await run();
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`${work}: ${seconds} s, peak ${(process.resourceUsage().maxRSS * 1024e-9).toFixed(2)} GB`);
  return result;
}

const random = new Random('memory');
const text = (length: number): number[] => Array.from({ length }, () => random.below(shape.vocabulary));
const backbone = new Backbone(folder, experiment.lora, plan);
console.log(
  `Estimate: ${(estimate.host / 1e9).toFixed(2)} GB, ${tokens > plan.keptTokens ? 'recomputing' : 'keeping'} activations`,
);

const start = newAdapter(backbone.layout, random);
const term = { prompt: text(tokens + 1 - scored), output: text(scored), weight: 1 / scored };
const step = await timed('Loading, and a training step', async () => {
  const { gradient, loss } = await new Trainer(backbone).gradient(start, [term]);
  const settings = { ...experiment.optimizer, learningRate: 1e-4 };
  return { loss, ...adamStep(start, gradient, newAdamState(start.length), settings) };
});
const request = { prompt: text(PROMPT_TOKENS), maxTokens: NEW_TOKENS, sampling: experiment.agent, seed: 0 };
const [written] = await timed('Decoding', () => new Decoder(backbone, -1).generate(step.weights, [request]));
console.log(
  `Loss ${step.loss.toFixed(3)}, gradient norm ${step.gradientNorm.toFixed(3)}, tokens ${written.tokens.join()}`,
);

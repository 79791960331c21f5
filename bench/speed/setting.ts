// What a benchmark run is about: the options, the run whose settings and adapters it uses, and the peers.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import envPaths from 'env-paths';
import type { Plan } from '../../src/contract/compute.ts';
import { InputError } from '../../src/contract/errors.ts';
import type { Experiment } from '../../src/contract/experiment.ts';
import { findRuns } from '../../src/main/grids.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { startContender, type Contender } from './contender.ts';

const LLAMA_FLAGS =
  '--flash-attn on --no-kv-unified --cache-ram 0 --poll 0 ' +
  '--spec-type ngram-simple --spec-ngram-simple-size-n 3 --spec-ngram-simple-size-m 6';

export interface Options {
  run?: string;
  model?: string;
  works: string[];
  threads: number;
  repeats: number;
  batches: number;
  batchSize?: number;
  episodes: number;
  calls: number;
  peers: string;
  llamaFlags: string[];
  json?: boolean;
}

/** What the lab's contender works on: a finished run, perhaps with another model, or an experiment that has not run. */
export type Subject = { run: string; model?: string } | { experiment: Experiment; plan: Plan };

export interface Setting extends Options {
  /** The model's. */
  folder: string;
  experiment: Experiment;
  /** The PEFT folder of the warm-up's executor. */
  executor: string;
  eos: number;
  python: string;
  /** The faster of PyTorch's types on this processor, or bfloat16 on a GPU. */
  dtype: string;
  /** The machine's floating-point operations a second. */
  peak: number;
  ours(): Contender;
  torch(): Contender;
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

export function commonOptions(name: string): Command {
  return new Command(name)
    .option('--threads <count>', 'threads of every contender', count, availableParallelism())
    .option('--repeats <count>', 'measurements, of which the median is taken', count, 3)
    .option('--batches <count>', 'updates in a measurement of training', count, 4)
    .option('--episodes <count>', 'episodes in a measurement of rollouts', count, 100)
    .option('--calls <count>', 'calls of those episodes that transformers makes, standing for all', count, 60)
    .option('--json', 'print a list of {work, peer, ratio, target}');
}

export function readOptions(works: string[]): Options {
  const words = (text: string): string[] => text.split(/[ ,]+/);
  return commonOptions('npm run bench --')
    .option('--run <id>', 'the run that gives the settings, the data and the trained agent (default: the newest)')
    .option('--model <id>', 'another model, for the works that need no trained agent')
    .option('--works <names>', 'what to measure', words, works)
    .option('--batch-size <count>', 'rows in an SFT update (default: 8 segments, or 4 episodes)', count)
    .option(
      '--peers <folder>',
      'where the peers are installed',
      join(envPaths('multi2', { suffix: '' }).cache, 'peers'),
    )
    .option('--llama-flags <flags>', "llama-server's tuning", (text) => text.split(' '), LLAMA_FLAGS.split(' '))
    .parse()
    .opts<Options>();
}

function newestRun(): string {
  const run = findRuns(workspaceAt()).find(({ state, folder }) => state === 'finished' && existsSync(folder.adapters));
  if (!run) throw new InputError('The benchmark needs a trained agent. Run `npx multi2 run quickstart` first.');
  return run.folder.id;
}

const here = (file: string): string => join(import.meta.dirname, file);

export async function contenders(
  options: Options,
  subject: Subject,
  python: string,
  place: 'cpu' | 'gpu',
): Promise<Setting> {
  const { threads } = options;
  const ours = (): Contender =>
    startContender(process.execPath, [...process.execArgv, here('ours.ts'), JSON.stringify(subject)], threads);
  const lab = ours();
  const { result: facts } = await lab.ask<Pick<Setting, 'folder' | 'experiment' | 'executor' | 'eos'>>('describe');
  const { result: peak } = await lab.ask<number>('peak');
  await lab.close();

  const torch = (): Contender =>
    startContender(python, [here('pytorch.py'), facts.folder, String(facts.eos), place], threads);
  const peer = torch();
  const { result: dtype } = await peer.ask<string>('faster_dtype');
  await peer.close();
  return { ...options, ...facts, python, dtype, peak, ours, torch };
}

export function prepare(options: Options): Promise<Setting> {
  const { run = newestRun(), model, peers } = options;
  execFileSync('bash', [here('install.sh'), peers], { stdio: ['ignore', 2, 2] });
  return contenders(options, { run, model }, join(peers, 'python', 'bin', 'python'), 'cpu');
}

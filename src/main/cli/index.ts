#!/usr/bin/env node
// Commands import what they need as they run, so that each starts fast.
import { inspect } from 'node:util';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { PRECISIONS } from '../../contract/compute.ts';
import { InputError, isDiskFull, messageOf } from '../../contract/errors.ts';
import { agentStageSchema, deviceSchema } from '../../contract/experiment.ts';
import { labVersion } from '../../io/package.ts';
import { createContext, setOption } from './context.ts';
import { addDataCommands } from './data.ts';
import type { EvalOptions } from './eval.ts';
import type { LogprobsOptions } from './logprobs.ts';
import { addReportCommands } from './report-commands.ts';

const BAD_INPUT = 2;

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

const nowOption = (): Option => new Option('--now', "start without waiting for the workspace's other runs");

const program = new Command('multi2')
  .description('Train and study planner-executor LLM agents. MULTI2_HOME names the workspace.')
  .version(labVersion())
  .option('--json', 'print JSON on stdout')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
const context = createContext(() => program.opts().json === true);

program
  .command('run')
  .description('train and evaluate an experiment, or the missing cells of a grid')
  .argument('<experiment>', 'a preset, such as quickstart or smoke, or a YAML or JSON file')
  .addOption(setOption('change a setting, as in lora.rank=8'))
  .option('--reuse', 'take over the stages that earlier runs did with the same inputs, as a grid does')
  .addOption(nowOption())
  .action(async (name: string, options: { set?: string[]; now?: boolean; reuse?: boolean }) =>
    (await import('./runs.ts')).run(context, name, options),
  );

program
  .command('stop')
  .description('stop a run or a grid at a checkpoint')
  .argument('<id>', "a run's id or its first characters, or a grid's id or name")
  .action(async (id: string) => (await import('./runs.ts')).stop(context, id));

program
  .command('resume')
  .description('continue a run from its checkpoint, or run what a grid lacks')
  .argument('<id>')
  .addOption(nowOption())
  .action(async (id: string, options: { now?: boolean }) => (await import('./runs.ts')).resume(context, id, options));

program
  .command('runs')
  .description('list the runs, newest first')
  .action(async () => (await import('./runs.ts')).list(context));

program
  .command('queue')
  .description('list what is at work and what waits')
  .option('--first <id>', 'move a waiting run to the front')
  .action(async (options: { first?: string }) => (await import('./runs.ts')).queue(context, options));

program
  .command('grids')
  .description('list the grids, newest first')
  .action(async () => (await import('./runs.ts')).grids(context));

program
  .command('example')
  .description('add the example study to the workspace, as a grid with its runs')
  .option('--remove', 'take it out again')
  .action(async (options: { remove?: boolean }) => (await import('./grid.ts')).example(context, options));

program
  .command('show')
  .description('show the state and results of a run or a grid')
  .argument('<id>')
  .option('--follow', 'show its progress until it ends')
  .action(async (id: string, options: { follow?: boolean }) => (await import('./runs.ts')).show(context, id, options));

program
  .command('tag')
  .description("replace a run's tags")
  .argument('<id>')
  .argument('[tags...]')
  .action(async (id: string, tags: string[]) => (await import('./tidying.ts')).tag(context, id, tags));

program
  .command('delete')
  .description('move runs to the trash')
  .argument('<ids...>')
  .option('--dataset', 'they name datasets')
  .action(async (ids: string[], options: { dataset?: boolean }) =>
    (await import('./tidying.ts')).remove(context, ids, options),
  );

program
  .command('trash')
  .description('list what was deleted')
  .option('--restore <name>', 'put a run or a dataset back')
  .addOption(new Option('--empty', 'delete all of it for good').conflicts('restore'))
  .action(async (options: { restore?: string; empty?: boolean }) =>
    (await import('./tidying.ts')).trash(context, options),
  );

program
  .command('eval')
  .description("evaluate a finished run's agent")
  .argument('<id>')
  .addOption(new Option('--stage <stage>', 'which agent (default: the last)').choices(agentStageSchema.options))
  .addOption(
    new Option('--checkpoint <which>', "which adapter of an RL stage (default: the run's)").choices(['last', 'best']),
  )
  .addOption(
    new Option('--split <split>', "which tasks (default: the run's splits)").choices([
      'train',
      'validation',
      'id',
      'ood',
    ]),
  )
  .addOption(new Option('--tasks <file>', 'a JSONL file of {id, task} lines').conflicts('split'))
  .option('--limit <count>', "most tasks (default: the run's for a split, all of a file)", wholeNumber(1, 10_000_000))
  .addOption(nowOption())
  .action(async (id: string, options: EvalOptions) => (await import('./eval.ts')).evaluate(context, id, options));

program
  .command('play')
  .description('play a task by hand, with commands from stdin')
  .argument('<benchmark>')
  .argument('<task>', "a task's id, or a file that defines it")
  .addOption(setOption('change a setting of the benchmark'))
  .action(async (benchmark: string, task: string, options: { set?: string[] }) =>
    (await import('./play.ts')).play(context, benchmark, task, options),
  );

addDataCommands(program, context);

program
  .command('logprobs')
  .description('score the completions of {prompt, completion} lines from stdin')
  .requiredOption('--model <model>', 'a Hugging Face id, a folder, or tiny')
  .option('--adapter <folder>', 'a PEFT adapter')
  .addOption(new Option('--device <name>', 'where the model runs').choices(deviceSchema.options).default('auto'))
  .addOption(new Option('--precision <name>', 'of the frozen weights').choices(PRECISIONS).default('float32'))
  .action(async (options: LogprobsOptions) => (await import('./logprobs.ts')).logprobs(context, options));

addReportCommands(program, context);

program
  .command('serve')
  .description('serve the lab to a browser on this machine')
  .option('--port <port>', '0 takes any free one', wholeNumber(0, 65535), 0)
  .action(async (options: { port: number }) => (await import('./serve.ts')).serve(context, options));

program
  .command('settings')
  .description('list every setting, with its default and what it does')
  .argument('[benchmark]', 'whose settings to include', 'textcraft')
  .action(async (benchmark: string) => (await import('./settings.ts')).listSettings(context, benchmark));

program
  .command('config')
  .description("show or change the workspace's preferences")
  .argument('[path=value...]', 'as in scheduler.coresPerRun=4; an empty value clears one')
  .action(async (assignments: string[]) => (await import('./settings.ts')).configure(context, assignments));

program
  .command('doctor')
  .description('check this machine, the runtime, the GPUs and the benchmarks')
  .option('--install-cuda', "first download onnxruntime's provider for NVIDIA GPUs")
  .action(async (options: { installCuda?: boolean }) => (await import('./doctor.ts')).doctor(context, options));

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// No top-level await: a lazy chunk that imports from this one would wait for it for ever.
program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  else {
    context.note(`error: ${error instanceof InputError || isDiskFull(error) ? messageOf(error) : inspect(error)}`);
    process.exitCode = error instanceof InputError ? BAD_INPUT : 1;
  }
});

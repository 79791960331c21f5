import { Option, type Command } from 'commander';
import { BENCHMARK_NAMES, ruleSchema } from '../../contract/dataset.ts';
import { setOption, type CliContext } from './context.ts';
import type { GenerateFlags, ImportFlags } from './datasets.ts';

export function addDataCommands(program: Command, context: CliContext): void {
  const data = program.command('data').description('import, generate, export and list datasets');
  const benchmarkOption = (description: string): Option =>
    new Option('--benchmark <name>', description).choices(BENCHMARK_NAMES);
  const storing = (name: string): Command =>
    data
      .command(name)
      .option('--name <name>', "the dataset's name (default: after its source)")
      .option('--replace', 'replace a dataset of that name')
      .option('--test-tasks <file>', "check overlap with these {id, task} lines, not the benchmark's test splits")
      .addOption(setOption('change a setting of the benchmark'));

  storing('import')
    .description("import conversations, ScienceWorld histories or the paper's high_data and low_data")
    .argument('<source>', 'a JSON, JSONL, gzip or Parquet file, a folder, or a Hugging Face id: owner/name[/path]')
    .addOption(benchmarkOption('whose episodes they are (default: told from the rows)'))
    .addOption(
      new Option('--rule <rule>', "how to cut sub-goals (default: as recorded, or the benchmark's rule)").choices(
        ruleSchema.options,
      ),
    )
    .option('--skip-bad-rows', 'name each bad row and go on without it')
    .action(async (source: string, flags: ImportFlags) =>
      (await import('./datasets.ts')).importData(context, source, flags),
    );

  storing('generate')
    .description("store demonstrations by a benchmark's expert")
    .addOption(benchmarkOption('whose expert').default('textcraft'))
    .option('--episodes <count>', 'how many (default: as in an experiment)')
    .option('--mistake-rate <share>', 'chance of a seeded mistake before a step (default: as in an experiment)')
    .option('--seed <seed>', 'seeds the mistakes (default: 0)')
    .action(async (flags: GenerateFlags) => (await import('./datasets.ts')).generateData(context, flags));

  data
    .command('export')
    .description("write a dataset's planner and executor sets in the paper's layout")
    .argument('<name>')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .action(async (name: string, { out }: { out: string }) =>
      (await import('./datasets.ts')).exportData(context, name, out),
    );

  data
    .command('list')
    .description('list the stored datasets, or report on one')
    .argument('[name]')
    .action(async (name?: string) => (await import('./datasets.ts')).listData(context, name));
}

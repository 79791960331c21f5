import { Option, type Command } from 'commander';
import type { CliContext } from './context.ts';
import type { ExportFlags } from './export.ts';
import type { LayoutFlags } from './reports.ts';

const SOURCE = "a saved report, a grid, an experiment's name or a run";

const withLayout = (command: Command): Command =>
  command
    .option('--paper', "set the paper's numbers beside ours, labelled as the paper's")
    .addOption(
      new Option('--width <columns>', 'of figures and tables (default: single)').choices(['single', 'double']),
    );

export function addReportCommands(program: Command, context: CliContext): void {
  withLayout(program.command('export'))
    .description('write tables, figures, TensorBoard events or adapters')
    .argument('<id>', SOURCE)
    .argument('<what>', 'bundle, tensorboard, metrics, adapters, or a table or figure that `report show` names')
    .requiredOption('--out <path>', 'a folder, or for one table or figure a file such as main.tex')
    .option('--replace', 'overwrite files of the same names')
    .action(async (id: string, what: string, flags: ExportFlags) =>
      (await import('./export.ts')).exportFiles(context, id, what, flags),
    );

  const report = program.command('report').description('show, save, list and delete reports');
  withLayout(report.command('show'))
    .description('print the tables, and name the figures')
    .argument('<id>', SOURCE)
    .action(async (id: string, flags: LayoutFlags) => (await import('./reports.ts')).showReport(context, id, flags));
  withLayout(report.command('save'))
    .description('keep a report that follows its sources as runs are added')
    .argument('<name>')
    .argument('<sources...>', "grids, experiments' names and runs")
    .action(async (name: string, sources: string[], flags: LayoutFlags) =>
      (await import('./reports.ts')).saveReport(context, name, sources, flags),
    );
  report
    .command('list')
    .description('list the saved reports')
    .action(async () => (await import('./reports.ts')).listReports(context));
  report
    .command('delete')
    .description('forget a saved report')
    .argument('<name>')
    .action(async (name: string) => (await import('./reports.ts')).deleteReport(context, name));
}

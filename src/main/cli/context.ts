import { Option } from 'commander';
import type { Benchmark } from '../../contract/benchmark.ts';
import type { BenchmarkSettings } from '../../contract/experiment.ts';
import { workspaceAt, type Workspace } from '../../runs/workspace.ts';
import { printable, progressBar, type ProgressBar } from './terminal.ts';

/** What commands share. `--json` belongs to the program, so no command declares it. */
export interface CliContext {
  workspace: Workspace;
  /** Writes to stdout: `value` as one line of JSON under `--json`, and `text` otherwise. */
  print(value: unknown, text: string): void;
  /** Writes a line to stderr. */
  note(text: string): void;
  /** `print` and `note` clear it first. */
  progress: ProgressBar;
  /** `assignments` are the values of `setOption`. A path is a key of the benchmark, with or without `benchmark.`. */
  benchmarkSettings(name: string, assignments?: string[]): Promise<BenchmarkSettings>;
  /** Loads a benchmark, showing its progress, and closes it once `use` ends. */
  withBenchmark<Value>(settings: BenchmarkSettings, use: (benchmark: Benchmark) => Promise<Value>): Promise<Value>;
}

/** The repeatable `--set path=value`, which gives `options.set: string[] | undefined`. */
export function setOption(description: string): Option {
  return new Option('--set <path=value>', `${description}; may be repeated`).argParser(
    (assignment: string, earlier: string[] = []) => [...earlier, assignment],
  );
}

export function createContext(wantsJson: () => boolean): CliContext {
  const workspace = workspaceAt();
  const progress = progressBar();
  const writeLine = (stream: NodeJS.WriteStream, text: string): void => {
    progress.close();
    stream.write(`${printable(text)}\n`);
  };
  return {
    workspace,
    progress,
    print: (value, text) => writeLine(process.stdout, wantsJson() ? JSON.stringify(value) : text),
    note: (text) => writeLine(process.stderr, text),
    async benchmarkSettings(name, assignments = []) {
      const { resolveBenchmark } = await import('../settings.ts');
      return resolveBenchmark(name, assignments);
    },
    async withBenchmark(settings, use) {
      (await import('../preferences.ts')).adoptPreferences(workspace);
      const { withBenchmark } = await import('../../benchmarks/index.ts');
      return withBenchmark(settings, { dataFolder: workspace.benchmarks, onProgress: progress.update }, use);
    },
  };
}

import type { Benchmark, BenchmarkHost, Check } from '../contract/benchmark.ts';
import type { BenchmarkSettings } from '../contract/experiment.ts';

/** Throws an `InputError` that says what to do when the benchmark's data or programs are missing. */
export async function loadBenchmark(settings: BenchmarkSettings, host: BenchmarkHost): Promise<Benchmark> {
  switch (settings.name) {
    case 'textcraft':
      return (await import('./textcraft/index.ts')).loadTextcraft(settings);
    case 'alfworld':
      return (await import('./alfworld/index.ts')).loadAlfworld(settings, host);
    case 'scienceworld':
      return (await import('./scienceworld/index.ts')).loadScienceworld(settings, host);
    case 'agentgym':
      return (await import('./agentgym/index.ts')).loadAgentgym(settings);
    case 'module':
      return (await import('./module/index.ts')).loadModule(settings);
  }
}

/** Closes the benchmark once `use` ends. */
export async function withBenchmark<Value>(
  settings: BenchmarkSettings,
  host: BenchmarkHost,
  use: (benchmark: Benchmark) => Promise<Value>,
): Promise<Value> {
  const benchmark = await loadBenchmark(settings, host);
  try {
    return await use(benchmark);
  } finally {
    await benchmark.close?.();
  }
}

/** What each built-in benchmark has and lacks on this machine. Downloads nothing. */
export async function checkBenchmarks(host: BenchmarkHost): Promise<Check[]> {
  const checks = await Promise.all([
    (await import('./textcraft/index.ts')).checkTextcraft(),
    (await import('./alfworld/index.ts')).checkAlfworld(host),
    (await import('./scienceworld/index.ts')).checkScienceworld(host),
  ]);
  return checks.flat();
}

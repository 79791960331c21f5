import { installCudaProvider } from '../../io/cuda.ts';
import { examine } from '../doctor.ts';
import { adoptPreferences } from '../preferences.ts';
import { nodePath } from '../runners.ts';
import type { CliContext } from './context.ts';
import { formatTable } from './terminal.ts';

/** Fails only for what every run needs: a GPU or a benchmark's data may be lacking. */
export async function doctor(context: CliContext, { installCuda }: { installCuda?: boolean }): Promise<void> {
  adoptPreferences(context.workspace);
  if (installCuda) {
    context.note('Downloading the CUDA provider, about 280 MB…');
    await installCudaProvider(nodePath());
  }
  const { essentials, gpus, benchmarks } = await examine(context.workspace);
  const checks = [...essentials, ...gpus, ...benchmarks];
  const ok = essentials.every((essential) => essential.ok);
  context.print({ ok, checks }, formatTable(checks.map((row) => [row.ok ? 'ok' : 'lacking', row.name, row.detail])));
  if (!ok) process.exitCode = 1;
}

import { examine } from '../doctor.ts';
import { adoptPreferences } from '../preferences.ts';
import type { CliContext } from './context.ts';
import { formatTable } from './terminal.ts';

/** Fails only for what every run needs: a benchmark may lack its data. */
export async function doctor(context: CliContext): Promise<void> {
  adoptPreferences(context.workspace);
  const { essentials, benchmarks } = await examine(context.workspace);
  const checks = [...essentials, ...benchmarks];
  const ok = essentials.every((essential) => essential.ok);
  context.print({ ok, checks }, formatTable(checks.map((row) => [row.ok ? 'ok' : 'lacking', row.name, row.detail])));
  if (!ok) process.exitCode = 1;
}

import { describeSettings } from '../settings.ts';
import type { CliContext } from './context.ts';

export function listSettings(context: CliContext, benchmark: string): void {
  const settings = describeSettings(benchmark);
  const lines = settings.map(
    (setting) => `${setting.path}: ${JSON.stringify(setting.default) ?? ''}\n    ${setting.help}`,
  );
  context.print(settings, lines.join('\n'));
}

import { preferencesSchema } from '../../contract/preferences.ts';
import { fieldsOf, showValue, valueAt } from '../../contract/settings.ts';
import { changePreferences, readPreferences } from '../preferences.ts';
import { describeSettings, parseAssignment, type Override } from '../settings.ts';
import type { CliContext } from './context.ts';

export function listSettings(context: CliContext, benchmark: string): void {
  const settings = describeSettings(benchmark);
  const lines = settings.map(
    (setting) => `${setting.path}: ${JSON.stringify(setting.default) ?? ''}\n    ${setting.help}`,
  );
  context.print(settings, lines.join('\n'));
}

export async function configure(context: CliContext, assignments: string[]): Promise<void> {
  const changes = assignments.map((text): Override => {
    const [path, value] = parseAssignment(text);
    return [path, /^[^=]*=\s*$/.test(text) ? null : value];
  });
  if (changes.length > 0) await changePreferences(context.workspace, changes);
  const preferences = readPreferences(context.workspace);
  const lines = fieldsOf(preferencesSchema).map(
    ({ path, help }) => `${path}: ${showValue(valueAt(preferences, path))}\n    ${help}`,
  );
  context.print(preferences, lines.join('\n'));
}

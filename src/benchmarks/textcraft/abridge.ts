import { parseCommand } from './commands.ts';
import { abridgedText } from './form.ts';

function abridgeLine(line: string): string {
  const command = parseCommand(line);
  if (command.kind === 'craft') return `- ${abridgedText(command)}`;
  return line
    .replace(/ItemTagWithCount\(.{0,40}?'(minecraft:\w+)'.*/, '$1')
    .replace(/minecraft:(\w+)/, (_, id: string) => id.replaceAll('_', ' '));
}

/** Recipes read forwards from their item's name, as a plan has them, and ids become names. */
export const abridge = (text: string): string => text.split('\n').map(abridgeLine).join('\n');

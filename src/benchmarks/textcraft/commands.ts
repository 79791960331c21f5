export interface Stack {
  item: string;
  count: number;
}

/** A craft command, or a recipe. An input of a recipe may be a tag, such as `planks`. */
export interface Craft extends Stack {
  inputs: Stack[];
}

export type Command =
  | ({ kind: 'craft' } & Craft)
  | ({ kind: 'get'; written: string } & Stack)
  | { kind: 'inventory' }
  | { kind: 'malformed'; input: string }
  | { kind: 'unknown' };

export const stackText = ({ item, count }: Stack): string => `${count} ${item}`;
export const getText = (stack: Stack): string => `get ${stackText(stack)}`;
export const craftText = (craft: Craft): string =>
  `craft ${stackText(craft)} using ${craft.inputs.map(stackText).join(', ')}`;

/** The original turns names into ids, so it cannot tell `oak_logs` from `oak logs`. */
export const itemNamed = (written: string): string => written.replaceAll('_', ' ');

export function parseStack(text: string): Stack | undefined {
  const match = /^(\d+) (.*)$/s.exec(text);
  return match ? { item: itemNamed(match[2]), count: Number(match[1]) } : undefined;
}

const MAX_REMEMBERED = 10_000;
/** A dataset repeats the same few hundred recipes millions of times. */
const remembered = new Map<string, Command>();

export function parseCommand(text: string): Readonly<Command> {
  const known = remembered.get(text);
  if (known) return known;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  // A copy, since a slice of a longer text would keep all of that alive.
  const key = structuredClone(text);
  const command = readCommand(key);
  remembered.set(key, command);
  return command;
}

/** As in the original, a command is case-sensitive, anchored only at its start, and ends at a line feed. */
function readCommand(text: string): Command {
  const [line] = text.split('\n', 1);
  const craft = /^craft (.*) using (.*)/s.exec(line);
  if (craft) {
    const inputs: Stack[] = [];
    for (const input of craft[2].split(',').map((part) => part.trim())) {
      const stack = parseStack(input);
      if (!stack) return { kind: 'malformed', input };
      inputs.push(stack);
    }
    return { kind: 'craft', ...(parseStack(craft[1]) ?? { item: itemNamed(craft[1]), count: 1 }), inputs };
  }
  const get = /^get (\d+) (.*)/s.exec(line);
  if (get) return { kind: 'get', item: itemNamed(get[2]), count: Number(get[1]), written: get[2] };
  return { kind: line.startsWith('inventory') ? 'inventory' : 'unknown' };
}

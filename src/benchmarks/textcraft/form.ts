// The wording of the recursive rule's plans and sub-goals. Each thing to write is one look-up, in the task or just above.
import { stackText, type Craft, type Stack } from './commands.ts';

/** So many of an item, and the command that gives them in so many repeats. A get has no `craft`. */
export interface PlanLine extends Stack {
  command: string;
  repeats: number;
  craft?: Craft;
}

/** A to Z, then AA, AB and so on. */
function letterOf(index: number): string {
  return (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

const usingText = ({ inputs }: Craft): string => `using ${inputs.map(stackText).join(', ')}`;

/** The game ignores a craft's own count. Without it, a recipe is copied forwards from its item's name. */
export const uncountedText = (craft: Craft): string => `craft ${craft.item} ${usingText(craft)}`;

/** `index` is the line's place in the plan. A sub-goal is its line word for word, which a small model copies best. */
export function subgoalText(line: PlanLine, index: number): string {
  const { count, craft, repeats } = line;
  const heading = `${letterOf(index)}. ${stackText(line)}`;
  return craft
    ? `${heading} ${usingText(craft)}; ${count > 1 ? `${count}/${craft.count} ` : ''}x${repeats}`
    : `${heading}: get`;
}

/** A craft's line ends by naming the lines of its ingredients, so that the planner always knows which comes next. */
export function planText(plan: PlanLine[]): string {
  const named = new Set<number>();
  const lines = plan.map((line, index) => {
    const parts = (line.craft?.inputs ?? []).flatMap((input) => {
      const part = plan.findIndex(({ item }, other) => other > index && item === input.item && !named.has(other));
      named.add(part);
      return part < 0 ? [] : `${letterOf(part)}=${stackText(plan[part])}`;
    });
    return subgoalText(line, index) + (parts.length > 0 ? ` > ${parts.join(', ')}` : '');
  });
  return lines.join('\n');
}

/** A plan's line, or a command as a person would write it, with an optional `x3`. The letter is optional too. */
export function parseSubgoal(subgoal: string): { command: string; repeats: number } {
  const [body] = subgoal
    .trim()
    .replace(/^[A-Z]+\. /, '')
    .split(' > ');
  const repeats = / x(\d+)$/.exec(body);
  const command = body
    .slice(0, repeats?.index)
    .replace(/^(\d+ [^:]+): get$/, 'get $1')
    .replace(/^\d+ ([^;]+);[ \d/]*$/, 'craft $1');
  return { command, repeats: Number(repeats?.[1] ?? 1) };
}

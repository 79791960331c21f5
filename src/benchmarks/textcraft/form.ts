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

/** A craft's line ends by naming the lines of its ingredients, so that the planner always knows which comes next. */
export function planText(plan: PlanLine[]): string {
  const heading = (index: number): string => `${letterOf(index)}. ${stackText(plan[index])}`;
  const named = new Set<number>();
  const lines = plan.map(({ count, craft, repeats }, index) => {
    if (!craft) return `${heading(index)}: get`;
    const parts = craft.inputs.flatMap((input) => {
      const part = plan.findIndex(({ item }, other) => other > index && item === input.item && !named.has(other));
      named.add(part);
      return part < 0 ? [] : heading(part);
    });
    const division = count > 1 ? `${count}/${craft.count} ` : '';
    return `${heading(index)} ${usingText(craft)}; ${division}x${repeats}${parts.length > 0 ? ` > ${parts.join(', ')}` : ''}`;
  });
  return lines.join('\n');
}

/** `index` is the line's place in the plan. */
export function subgoalText({ command, craft, repeats }: PlanLine, index: number): string {
  return `${letterOf(index)}. ${command}${craft ? ` x${repeats}` : ''}`;
}

/** The letter is optional, and so is `x1`. */
export function parseSubgoal(subgoal: string): { command: string; repeats: number } {
  const body = subgoal.trim().replace(/^[A-Z]+\. /, '');
  const repeats = / x(\d+)$/.exec(body);
  return { command: body.slice(0, repeats?.index), repeats: Number(repeats?.[1] ?? 1) };
}

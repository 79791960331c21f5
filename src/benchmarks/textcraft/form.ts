// The wording of the recursive rule's plans and sub-goals. Each thing to write is one look-up, in the task or just above.
import type { Segment } from '../../contract/episode.ts';
import { craftText, getText, stackText, type Craft, type Stack } from './commands.ts';

/** So many of an item, from so many repeats of a craft. A get has no `craft`. */
export interface PlanLine extends Stack {
  repeats: number;
  craft?: Craft;
}

/** A to Z, then AA, AB and so on. */
function letterOf(index: number): string {
  return (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

export const recipeText = ({ item, inputs, count }: Craft): string =>
  `${item}: ${inputs.map(stackText).join(', ')}; ${count}`;

/**
 * The game ignores a craft's own count, so it counts the repeats down, and the last is always 1. Raw items are got by
 * the stack, so that a slip in the planner's arithmetic costs nothing there.
 */
export function commandText({ item, count, craft }: Omit<PlanLine, 'repeats'>, repeatsLeft: number): string {
  return craft ? craftText({ ...craft, count: repeatsLeft }) : getText({ item, count: Math.max(64, count) });
}

/** `index` is the line's place in the plan. A sub-goal is its line word for word, which a small model copies best. */
function subgoalText({ item, count, craft, repeats }: PlanLine, index: number): string {
  return `${letterOf(index)}. ${count} ${craft ? `${recipeText(craft)} for ${count} x${repeats}` : `${item}: get`}`;
}

/** A craft's line ends by naming the lines of its ingredients, so that the planner always knows which comes next. */
function planLines(plan: PlanLine[]): string[] {
  const named = new Set<number>();
  return plan.map((line, index) => {
    const parts = (line.craft?.inputs ?? []).flatMap((input) => {
      const part = plan.findIndex(({ item }, other) => other > index && item === input.item && !named.has(other));
      named.add(part);
      const product = line.repeats > 1 ? `${input.count}*${line.repeats} ` : '';
      return part < 0 ? [] : `${product}${letterOf(part)}=${stackText(plan[part])}`;
    });
    return subgoalText(line, index) + (parts.length > 0 ? ` > ${parts.join(', ')}` : '');
  });
}

/** What the planner writes for a line. A plan is carried out backwards, so it ends with its own first sub-goal. */
export function plannerOutput(plan: PlanLine[], index: number): Pick<Segment, 'plan' | 'subgoal'> {
  const subgoal = subgoalText(plan[index], index);
  const opensPlan = index > 0 && index === plan.length - 1;
  return opensPlan ? { plan: planLines(plan).slice(0, -1).join('\n'), subgoal } : { subgoal };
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
    .replace(/^\d+ ([^;]+);.*/, (_, recipe: string) => `craft ${recipe.replace(':', ' using')}`);
  return { command, repeats: Number(repeats?.[1] ?? 1) };
}

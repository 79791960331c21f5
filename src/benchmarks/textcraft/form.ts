// The wording of the recursive rule's plans and sub-goals. Each thing to write is one look-up, in the task or just above.
import type { TextcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import { craftText, getText, stackText, type Craft, type Stack } from './commands.ts';

/** So many of an item, from so many repeats of a craft. A get has no `craft`. */
export interface PlanLine extends Stack {
  repeats: number;
  craft?: Craft;
}

export interface Form {
  /** A craft's line, after its amount. */
  recipe(craft: Craft, line: PlanLine): string;
  /** What stands before the amount of an ingredient. */
  working(input: Stack, repeats: number): string;
  command(craft: Craft, repeatsLeft: number): string;
}

const inputsText = ({ inputs }: Craft): string => inputs.map(stackText).join(', ');

/** The game ignores a craft's own count. Without it, a recipe is copied forwards from its item's name. */
export const uncountedText = (craft: Craft): string => `craft ${craft.item} using ${inputsText(craft)}`;

export const abridgedText = (craft: Craft): string => `${craft.item}: ${inputsText(craft)}; ${craft.count}`;

/** Each copies recipes as its planner sees them: as the game lists them, or abridged. */
export const FORMS: Record<TextcraftSettings['planning'], Form> = {
  once: {
    recipe: (craft, { count, repeats }) =>
      `${craft.item} using ${inputsText(craft)}; ${count > 1 ? `${count}/${craft.count} ` : ''}x${repeats}`,
    working: () => '',
    command: uncountedText,
  },
  reactive: {
    recipe: (craft, { count, repeats }) => `${abridgedText(craft)} for ${count} x${repeats}`,
    working: ({ count }, repeats) => (repeats > 1 ? `${count}*${repeats} ` : ''),
    // The count that the game ignores runs down, so the last craft is always the one with a 1.
    command: (craft, repeatsLeft) => craftText({ ...craft, count: repeatsLeft }),
  },
};

/** A to Z, then AA, AB and so on. */
function letterOf(index: number): string {
  return (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** Raw items are got by the stack, so that a slip in the planner's arithmetic costs nothing there. */
export function commandText(
  form: Form,
  { item, count, craft }: Omit<PlanLine, 'repeats'>,
  repeatsLeft: number,
): string {
  return craft ? form.command(craft, repeatsLeft) : getText({ item, count: Math.max(64, count) });
}

/** `index` is the line's place in the plan. A sub-goal is its line word for word, which a small model copies best. */
export function subgoalText(form: Form, line: PlanLine, index: number): string {
  return `${letterOf(index)}. ${line.count} ${line.craft ? form.recipe(line.craft, line) : `${line.item}: get`}`;
}

/** A craft's line ends by naming the lines of its ingredients, so that the planner always knows which comes next. */
export function planLines(form: Form, plan: PlanLine[]): string[] {
  const named = new Set<number>();
  return plan.map((line, index) => {
    const parts = (line.craft?.inputs ?? []).flatMap((input) => {
      const part = plan.findIndex(({ item }, other) => other > index && item === input.item && !named.has(other));
      named.add(part);
      return part < 0 ? [] : `${form.working(input, line.repeats)}${letterOf(part)}=${stackText(plan[part])}`;
    });
    return subgoalText(form, line, index) + (parts.length > 0 ? ` > ${parts.join(', ')}` : '');
  });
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

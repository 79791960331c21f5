// The wording of the recursive rule's plans and sub-goals.

export type PlanLine = { item: string; command: string; repeats: number } & (
  { kind: 'get'; count: number } | { kind: 'craft'; need: number }
);

/** A to Z, then AA, AB and so on. */
function letterOf(index: number): string {
  return (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

function planLineText(line: PlanLine, index: number): string {
  const work = line.kind === 'get' ? `get ${line.count}` : `${line.command}; need ${line.need} x${line.repeats}`;
  return `${letterOf(index)}. ${line.item}: ${work}`;
}

export const planText = (plan: PlanLine[]): string => plan.map(planLineText).join('\n');

/** `index` is the line's place in the plan. */
export function subgoalText(line: PlanLine, index: number): string {
  return `${letterOf(index)}. ${line.command}${line.kind === 'craft' ? ` x${line.repeats}` : ''}`;
}

/** The letter is optional, and so is `x1`. */
export function parseSubgoal(subgoal: string): { command: string; repeats: number } {
  const body = subgoal.trim().replace(/^[A-Z]+\. /, '');
  const repeats = / x(\d+)$/.exec(body);
  return { command: body.slice(0, repeats?.index), repeats: Number(repeats?.[1] ?? 1) };
}

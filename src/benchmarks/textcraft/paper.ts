// The paper's rule: one sub-goal to acquire the ingredients and one to craft the goal, with recipes appended by code.
import type { Segment, Step } from '../../contract/episode.ts';
import { type Craft, parseCommand, parseStack, type Stack, stackText } from './commands.ts';
import { type Listing, LISTING_HEADER } from './tasks.ts';

export type PaperSubgoal = { kind: 'acquire'; stacks: Stack[] } | { kind: 'craft'; item: string };

const CRAFTABLE_MARK = ' (need craft)';

export function parsePaperSubgoal(subgoal: string): PaperSubgoal | undefined {
  const target = /^craft target: (.+)$/.exec(subgoal.trim());
  if (target) return { kind: 'craft', item: target[1] };
  // Without the look ahead, a text that is not one line would fail only after every way to split it.
  const list = /^(?=.*$)acquire needed items \(may need: (.+)\) for .+$/.exec(subgoal.trim())?.[1];
  const stacks = list?.split(', ').map((part) => parseStack(part.replace(CRAFTABLE_MARK, '')));
  return stacks?.every((stack) => stack !== undefined) ? { kind: 'acquire', stacks } : undefined;
}

function listedCrafts(lines: string[]): (Craft & { line: string })[] {
  return lines.flatMap((line) => {
    const command = parseCommand(line);
    return command.kind === 'craft' ? { item: command.item, count: command.count, inputs: command.inputs, line } : [];
  });
}

/** The listed recipes that the sub-goal's items depend on, in the listing's order. Empty when there are none. */
export function paperHint(listing: Listing, subgoal: string): string {
  const parsed = parsePaperSubgoal(subgoal);
  if (!parsed) return '';
  const crafts = listedCrafts(listing.lines);
  const wanted = new Set(parsed.kind === 'craft' ? [parsed.item] : parsed.stacks.map(({ item }) => item));
  for (const name of wanted) {
    // The authors' rows show all of an item's recipes, but follow the ingredients of the last one only.
    for (const { item } of crafts.findLast((craft) => craft.item === name)?.inputs ?? []) wanted.add(item);
  }
  const lines = crafts.filter(({ item }) => wanted.has(item)).map(({ line }) => line);
  return lines.length === 0 ? '' : [LISTING_HEADER, ...lines].join('\n');
}

function acquireText(listing: Listing, candidates: string[]): string {
  const inputs = listedCrafts(candidates).find(({ item }) => item === listing.goal)?.inputs ?? [];
  const craftable = new Set(listedCrafts(listing.lines).map(({ item }) => item));
  const needs = inputs.map((stack) => stackText(stack) + (craftable.has(stack.item) ? CRAFTABLE_MARK : ''));
  return `acquire needed items (may need: ${needs.join(', ')}) for ${listing.goal}`;
}

/**
 * Names and flags the two runs of steps. `crafting` ends with the attempt at the goal. The items to acquire are those
 * of the first recipe for the goal among `candidates`.
 */
export function paperSegments(
  listing: Listing,
  observation: string,
  acquiring: Step[],
  crafting: Step[],
  candidates = listing.lines,
): Segment[] {
  const last = crafting[crafting.length - 1];
  const attempt = parseCommand(last.command);
  const aimed = attempt.kind === 'craft' && attempt.item === listing.goal;
  const segment = (subgoal: string, start: string, steps: Step[]): Segment => ({
    subgoal,
    hint: paperHint(listing, subgoal) || undefined,
    observation: start,
    steps: steps.map((step, index) => ({ ...step, finished: index === steps.length - 1 })),
    met: aimed && last.valid,
  });
  return [
    segment(acquireText(listing, candidates), observation, acquiring),
    segment(`craft target: ${listing.goal}`, acquiring.at(-1)?.observation ?? observation, crafting),
  ].filter(({ steps }) => steps.length > 0);
}

import { parseCommand } from './commands.ts';
import { parseSubgoal } from './form.ts';
import type { Gain, Game } from './game.ts';
import { parsePaperSubgoal } from './paper.ts';

/** `gains` are those since the sub-goal began. Asking for none of something is never met. */
type Rule = (game: Game, subgoal: string, gains: Gain[]) => boolean;

const recursive: Rule = (game, subgoal, gains) => {
  const { command: text, repeats } = parseSubgoal(subgoal);
  const command = parseCommand(text);
  if (command.kind === 'get') {
    const got = gains.filter(({ item, recipe }) => item === command.item && !recipe);
    const wanted = command.count * repeats;
    return wanted > 0 && got.reduce((sum, { count }) => sum + count, 0) >= wanted;
  }
  const recipe = command.kind === 'craft' && game.book.match(command);
  return Boolean(recipe) && repeats > 0 && gains.filter((gain) => gain.recipe === recipe).length >= repeats;
};

const paper: Rule = (game, subgoal, gains) => {
  const parsed = parsePaperSubgoal(subgoal);
  if (!parsed) return false;
  if (parsed.kind === 'craft') return gains.some(({ recipe }) => recipe?.item === parsed.item);
  return parsed.stacks.every(
    (wanted) =>
      wanted.count > 0 &&
      [...game.inventory].some(([item, count]) => count >= wanted.count && game.book.fills(item, wanted.item)),
  );
};

const RULES = { recursive, paper };

/** Call as a sub-goal starts. The result tells whether it has been met since. */
export function judge(game: Game, rule: keyof typeof RULES, subgoal: string): () => boolean {
  const start = game.gains.length;
  return () => RULES[rule](game, subgoal, game.gains.slice(start));
}

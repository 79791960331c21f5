import type { Benchmark, Check, Environment, Task } from '../../contract/benchmark.ts';
import { type TextcraftSettings, textcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import { demonstrate } from './demonstration.ts';
import { follow } from './expert.ts';
import { FORMS } from './form.ts';
import { Game } from './game.ts';
import { judge } from './judge.ts';
import { paperHint } from './paper.ts';
import { RecipeBook } from './recipes.ts';
import { heldOutSplits, publishedSplits } from './splits.ts';
import { listingOf, taskText } from './tasks.ts';

/** Raise it with any change to the rules, the task texts or the splits. */
const VERSION = 1;

function open(book: RecipeBook, rule: TextcraftSettings['subgoals'], task: Task): Environment {
  const listing = listingOf(book, task);
  const game = new Game(book, listing.goal);
  return {
    task: taskText(listing),
    observation: '',
    step: (command) => game.step(command),
    judge: (subgoal) => judge(game, rule, subgoal),
    state: () => JSON.stringify([...game.inventory].sort()),
    ...(rule === 'paper' && { hint: (subgoal: string) => paperHint(listing, subgoal) }),
  };
}

export function loadTextcraft(settings: TextcraftSettings): Benchmark {
  const book = new RecipeBook(settings.cycles);
  const splits = (settings.goals === 'published' ? publishedSplits : heldOutSplits)(book);
  const help = settings.subgoals === 'paper' ? ', code appends recipes to sub-goals' : '';
  const goals = settings.goals === 'published' ? ', published goals' : '';
  return {
    version: `textcraft ${VERSION} (${settings.cycles} cycles${goals}${help})`,
    tasks: async (split) => [...splits[split]],
    open: async (task) => open(book, settings.subgoals, task),
    demonstrate: async (task, options) => demonstrate(book, settings, splits.train, task, options),
    ...(settings.subgoals === 'recursive' && {
      follow: (subgoal: string) => follow(FORMS[settings.planning], subgoal),
    }),
  };
}

export function checkTextcraft(): Check[] {
  const { recipes, goals } = new RecipeBook(textcraftSettings.parse({ name: 'textcraft' }).cycles);
  const detail = `Built in: ${recipes.length} recipes for ${goals.length} items`;
  return [{ name: 'TextCraft', ok: recipes.length > 0, detail }];
}

import type { Outcome } from '../../contract/benchmark.ts';
import { type Craft, parseCommand, type Stack } from './commands.ts';
import type { Recipe, RecipeBook } from './recipes.ts';

/** Items that entered the inventory, with the recipe that made them unless they were got. */
export interface Gain extends Stack {
  recipe?: Recipe;
}

export const isRefusal = (observation: string): boolean => /^(Could not |Wrong item format: )/.test(observation);

const idOf = (name: string): string => `minecraft:${name.replaceAll(' ', '_')}`;

/** The rules of TextCraft. Its replies are the original's, to the letter. */
export class Game {
  readonly gains: Gain[] = [];
  private won = false;

  constructor(
    readonly book: RecipeBook,
    private readonly goal: string,
    readonly inventory = new Map<string, number>(),
  ) {}

  /** A game with the same inventory, to try commands in. */
  fork(): Game {
    return new Game(this.book, this.goal, new Map(this.inventory));
  }

  step(text: string): Outcome {
    const observation = this.reply(text);
    return { observation, score: Number(this.won), done: this.won, valid: !isRefusal(observation) };
  }

  private reply(text: string): string {
    const command = parseCommand(text);
    switch (command.kind) {
      case 'craft':
        return this.craft(command);
      case 'get':
        if (!this.book.isRaw(command.item)) return `Could not find ${command.written}`;
        this.gain({ item: command.item, count: command.count });
        return `Got ${command.count} ${command.written}`;
      case 'inventory': {
        const held = [...this.inventory].map(([item, count]) => `[${item}] (${count}) `);
        return `Inventory: ${held.join('') || 'You are not carrying anything.'}`;
      }
      case 'malformed':
        return `Wrong item format: ${command.input}`;
      case 'unknown':
        return `Could not execute ${text}`;
    }
  }

  private craft(craft: Craft): string {
    const id = idOf(craft.item);
    const isTag = this.book.isTag(craft.item);
    if (!craft.inputs.every(({ item, count }) => (this.inventory.get(item) ?? -1) >= count)) {
      return `Could not find enough items to craft ${isTag ? 'None' : id}`;
    }
    const recipe = this.book.match(craft);
    if (!recipe) {
      const fields = isTag ? `tag='${id}', item_id=None` : `tag=None, item_id='${id}'`;
      return `Could not find a valid recipe for ItemTagWithCount(item_tag=ItemTag(${fields}), count=${craft.count})`;
    }
    for (const { item, count } of craft.inputs) {
      if (this.add(item, -count) === 0) this.inventory.delete(item);
    }
    this.gain({ item: recipe.item, count: recipe.count, recipe });
    this.won ||= recipe.item === this.goal;
    return `Crafted ${recipe.count} ${id}`;
  }

  private gain(gain: Gain): void {
    this.gains.push(gain);
    this.add(gain.item, gain.count);
  }

  private add(item: string, count: number): number {
    const total = (this.inventory.get(item) ?? 0) + count;
    this.inventory.set(item, total);
    return total;
  }
}

import table from '../../../resources/textcraft/recipes.json' with { type: 'json' };
import type { TextcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import { type Craft, craftText, type Stack } from './commands.ts';

export interface Recipe extends Craft {
  /** The tag that its item carries. */
  group?: string;
  /** As a task lists it. */
  line: string;
}

type Cycles = TextcraftSettings['cycles'];

/** The original drops whichever recipe of a cycle its directory lists last. These items lost theirs. */
const CYCLE_LOSERS: Record<Cycles, string[]> = {
  adapt: ['iron ingot', 'gold ingot', 'honey block'],
  agenttraj: ['iron ingot', 'gold nugget', 'honey block'],
};

const ALL_RECIPES: Recipe[] = table.recipes.map((row) => {
  const craft = { ...row, inputs: (row.inputs as [string, number][]).map(([item, count]) => ({ item, count })) };
  return { ...craft, line: craftText(craft) };
});

const unpacksBlock = ({ inputs }: Recipe): boolean => inputs.length === 1 && inputs[0].item.endsWith(' block');

function indexBy(recipes: Recipe[], keysOf: (recipe: Recipe) => string[]): Map<string, Recipe[]> {
  const index = new Map<string, Recipe[]>();
  for (const recipe of recipes) for (const key of keysOf(recipe)) index.set(key, [...(index.get(key) ?? []), recipe]);
  return index;
}

/** The recipes of one variant of the game. A "name" is an item or a tag. */
export class RecipeBook {
  readonly recipes: Recipe[];
  private readonly byItem;
  private readonly byTag;
  private readonly byInput;
  private readonly known;

  /** `invented` recipes stand in for all the real ones. */
  constructor(
    readonly cycles: Cycles,
    invented?: Recipe[],
  ) {
    const all = invented ?? ALL_RECIPES;
    const kept =
      invented ?? all.filter((recipe) => !unpacksBlock(recipe) && !CYCLE_LOSERS[cycles].includes(recipe.item));
    // The original has two files for sugar from sugar cane.
    this.recipes = [...new Map(kept.map((recipe) => [recipe.line, recipe])).values()];
    this.known = new Set(all.flatMap((recipe) => [recipe, ...recipe.inputs].map(({ item }) => item)));
    this.byItem = indexBy(this.recipes, ({ item }) => [item]);
    this.byTag = indexBy(this.recipes, ({ group }) => (group ? [group] : []));
    this.byInput = indexBy(this.recipes, ({ inputs }) => inputs.map(({ item }) => item));
  }

  /** Every craftable item. */
  get goals(): string[] {
    return [...this.byItem.keys()];
  }

  isGoal(name: string): boolean {
    return this.byItem.has(name);
  }

  isTag(name: string): boolean {
    return this.byTag.has(name);
  }

  /** Whether `get` finds it. */
  isRaw(name: string): boolean {
    return this.known.has(name) && this.recipesFor(name).length === 0;
  }

  recipesFor(name: string): Recipe[] {
    return this.byItem.get(name) ?? this.byTag.get(name) ?? [];
  }

  usesOf(name: string): Recipe[] {
    return this.byInput.get(name) ?? [];
  }

  /** Whether `item` may stand where a recipe says `name`. */
  fills(item: string, name: string): boolean {
    return item === name || this.recipesFor(name).some((recipe) => recipe.item === item);
  }

  depthOf(name: string): number {
    const depths = this.recipesFor(name).map(({ inputs }) => Math.max(...inputs.map(({ item }) => this.depthOf(item))));
    return depths.length === 0 ? 0 : 1 + Math.min(...depths);
  }

  /** Every recipe for these names and, in turn, for their ingredients. */
  beneath(names: string[]): Recipe[] {
    const found = new Set(names.flatMap((name) => this.recipesFor(name)));
    for (const { inputs } of found) {
      for (const recipe of inputs.flatMap(({ item }) => this.recipesFor(item))) found.add(recipe);
    }
    return [...found];
  }

  /** The recipe with exactly these inputs, in any order. The output's count plays no part. */
  match({ item, inputs }: Craft): Recipe | undefined {
    const isGiven = (wanted: Stack): boolean =>
      inputs.some((given) => given.count === wanted.count && this.fills(given.item, wanted.item));
    return this.byItem
      .get(item)
      ?.find((recipe) => recipe.inputs.length === inputs.length && recipe.inputs.every(isGiven));
  }
}

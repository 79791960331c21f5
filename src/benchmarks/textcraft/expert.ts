import type { DemonstrationOptions, Task } from '../../contract/benchmark.ts';
import type { TextcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import type { Episode, Move, Segment, Step } from '../../contract/episode.ts';
import { Random } from '../../contract/random.ts';
import { craftText, parseCommand } from './commands.ts';
import { parseSubgoal, type PlanLine, planText, subgoalText } from './form.ts';
import { Game } from './game.ts';
import { judge } from './judge.ts';
import { refusedCommand } from './mistakes.ts';
import { paperSegments } from './paper.ts';
import type { RecipeBook } from './recipes.ts';
import { solve, stackGetText } from './solver.ts';
import { type Listing, listingOf, taskText } from './tasks.ts';

/** The shares of mistakes that raise the flag too early, and that fail to raise it. */
const EARLY_FLAG_SHARE = 0.1;
const LATE_FLAG_SHARE = 0.1;
const MAX_OTHER_LINES = 10;

/** Keeps the used lines and about four others, by preference those that a model could take for a used one. */
function shorten({ lines, goal }: Listing, used: Set<string>, random: Random): Listing {
  const outputOf = (line: string): string => line.replace(/^craft \d+ | using .*/g, '');
  const usedOutputs = [...used].map(outputOf);
  const usedWords = new Set(usedOutputs.flatMap((output) => output.split(' ')));
  const weightOf = (output: string): number =>
    usedOutputs.includes(output) ? 6 : output.split(' ').some((word) => usedWords.has(word)) ? 3 : 1;
  // Sorting by u^(1 / weight) samples by weight, without replacement.
  const others = lines
    .filter((line) => !used.has(line))
    .map((line) => ({ line, key: random.float() ** (1 / weightOf(outputOf(line))) }))
    .sort((left, right) => right.key - left.key)
    .slice(0, Math.floor((MAX_OTHER_LINES + 1) * random.float() ** 1.5));
  return { lines: random.shuffled([...used, ...others.map(({ line }) => line)]), goal };
}

/** Carries out a plan, last line first, and recovers from the mistakes that it makes on purpose. */
class Expert {
  private observation = '';

  constructor(
    private readonly game: Game,
    private readonly plan: PlanLine[],
    private readonly random: Random,
    private readonly mistakes: { rate: number; inFlags: boolean },
  ) {}

  play(): Segment[] {
    const segments: Segment[] = [];
    for (let index = this.plan.length - 1; index >= 0; index--) {
      for (let remaining = this.plan[index].repeats; remaining > 0;) {
        const subgoal = subgoalText({ ...this.plan[index], repeats: remaining }, index);
        const { observation } = this;
        const isMet = judge(this.game, 'recursive', subgoal);
        const steps = this.attempt(index, remaining);
        segments.push({ subgoal, observation, steps, met: isMet() });
        remaining -= steps.filter(({ valid }) => valid).length;
      }
    }
    return segments;
  }

  /** The steps of one segment. A flag raised too early leaves repeats undone. */
  private attempt(index: number, repeats: number): Step[] {
    const { command } = this.plan[index];
    const steps: Step[] = [];
    for (let remaining = repeats; remaining > 0; remaining--) {
      const isLast = remaining === 1;
      if (this.random.float() < this.mistakes.rate) {
        const draw = this.mistakes.inFlags ? this.random.float() : 0.5;
        const slip = refusedCommand(this.game, command, repeats, this.random);
        if (draw < EARLY_FLAG_SHARE) return [...steps, this.blunder(isLast ? slip : command, true)];
        if (draw > 1 - LATE_FLAG_SHARE && isLast && this.mayOvershoot(index)) {
          return [...steps, this.blunder(command, false), this.blunder(command, true)];
        }
        steps.push(this.blunder(slip, false));
      }
      steps.push(this.step(command, isLast));
    }
    return steps;
  }

  /** One craft too many must not use up what a later line needs, and nothing follows the goal. */
  private mayOvershoot(index: number): boolean {
    const trial = this.game.fork();
    const rest = [{ ...this.plan[index], repeats: 2 }, ...this.plan.slice(0, index).reverse()];
    const outcomes = rest.flatMap(({ command, repeats }) => Array.from({ length: repeats }, () => trial.step(command)));
    return index > 0 && outcomes.slice(2).every(({ valid }) => valid);
  }

  private step(command: string, finished: boolean): Step {
    const { observation, score, valid } = this.game.step(command);
    this.observation = observation;
    return { command, finished, observation, score, valid };
  }

  private blunder(command: string, finished: boolean): Step {
    return { ...this.step(command, finished), mistake: true };
  }
}

/** A recursive sub-goal comes to a command and a count. */
export function* follow(subgoal: string): Generator<Move, void, string> {
  const { command: written, repeats } = parseSubgoal(subgoal);
  const parsed = parseCommand(written);
  const command = parsed.kind === 'get' ? stackGetText(parsed) : written;
  for (let done = 1; done <= repeats; done++) yield { command, finished: done === repeats };
}

export function demonstrate(
  book: RecipeBook,
  settings: TextcraftSettings,
  task: Task,
  { seed, mistakeRate }: DemonstrationOptions,
): Episode {
  const full = listingOf(book, task);
  const { plan, used } = solve(book, full);
  const listing =
    settings.demonstrationLines === 'all' ? full : shorten(full, used, new Random(seed, 'lines', task.id));
  const isRecursive = settings.subgoals === 'recursive';
  const mistakes = { rate: mistakeRate, inFlags: isRecursive };
  // The paper's executor copies whole recipes from those that code appends.
  const lines = isRecursive
    ? plan
    : plan.map((line) => (line.craft ? { ...line, command: craftText(line.craft) } : line));
  const played = new Expert(new Game(book, full.goal), lines, new Random(seed, 'mistakes', task.id), mistakes).play();
  const acquiring = played.slice(0, -1).flatMap(({ steps }) => steps);
  const crafting = played[played.length - 1].steps;
  const segments = isRecursive
    ? played.with(0, { plan: planText(plan), ...played[0] })
    : paperSegments(listing, '', acquiring, crafting, [...used]);
  return { taskId: task.id, task: taskText(listing), segments, score: crafting[crafting.length - 1].score };
}

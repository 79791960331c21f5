import type { DemonstrationOptions, Task } from '../../contract/benchmark.ts';
import type { TextcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import type { Episode, Move, Segment, Step } from '../../contract/episode.ts';
import { Random } from '../../contract/random.ts';
import { parseCommand } from './commands.ts';
import { commandText, parseSubgoal, type PlanLine, plannerOutput } from './form.ts';
import { Game } from './game.ts';
import { judge } from './judge.ts';
import { refusedCommand, wrongRoute } from './mistakes.ts';
import { paperSegments } from './paper.ts';
import type { RecipeBook } from './recipes.ts';
import { branchesOf, planOf, solve } from './solver.ts';
import { listingOf, taskText } from './tasks.ts';
import { recounted, shorten } from './variety.ts';

/** The share of mistakes that raise the flag too early. */
const EARLY_FLAG_SHARE = 0.1;

/** Carries out plans, last line first, with mistakes made on purpose. */
class Expert {
  readonly segments: Segment[] = [];
  score = 0;
  private observation = '';

  constructor(
    private readonly game: Game,
    private readonly rule: TextcraftSettings['subgoals'],
    private readonly random: Random,
    private readonly mistakeRate: number,
  ) {}

  /** Leaves the plan at the first sub-goal that ends in a refusal, which calls for a new one. */
  play(plan: PlanLine[], isWrong = false): void {
    const mayStopEarly = this.rule === 'recursive' && this.segments.length === 0 && !isWrong;
    for (let index = plan.length - 1; index >= 0 && this.score < 1; index--) {
      const start = { ...plannerOutput(plan, index), observation: this.observation };
      const isMet = judge(this.game, 'recursive', start.subgoal);
      const steps = this.attempt(plan[index], mayStopEarly);
      this.segments.push({ ...start, steps, met: isMet(), ...(isWrong && start.plan && { mistake: true }) });
      if (!steps[steps.length - 1].valid) return;
    }
  }

  private attempt(line: PlanLine, mayStopEarly: boolean): Step[] {
    const steps: Step[] = [];
    const take = (command: string, finished: boolean, mistake?: true): Step[] => {
      const { observation, score, valid } = this.game.step(command);
      [this.observation, this.score] = [observation, score];
      steps.push({ command, finished, observation, score, valid, ...(mistake && { mistake }) });
      return steps;
    };
    const refusals = (): number => steps.length - 1 - steps.findLastIndex(({ valid }) => valid);
    for (let left = line.repeats; left > 0;) {
      // A second refusal in a row is the plan's fault, and not a slip.
      if (refusals() >= 2) left = 1;
      // The paper's executor copies whole recipes from those that code appends.
      const command = commandText(line, this.rule === 'paper' ? (line.craft?.count ?? 1) : left);
      if (refusals() === 0 && this.random.float() < this.mistakeRate) {
        const slip = refusedCommand(this.game, command, line.repeats, this.random);
        if (mayStopEarly && this.random.float() < EARLY_FLAG_SHARE) return take(left > 1 ? command : slip, true, true);
        take(slip, false, true);
      }
      take(command, left === 1);
      if (left === 1 || refusals() === 0) left--;
    }
    return steps;
  }
}

/** A recursive sub-goal comes to a command and a count. */
export function* follow(subgoal: string): Generator<Move, void, string> {
  const { command: written, repeats } = parseSubgoal(subgoal);
  const parsed = parseCommand(written);
  const line = parsed.kind === 'craft' ? { ...parsed, craft: parsed } : parsed;
  for (let left = repeats; left > 0; left--) {
    yield { command: 'item' in line ? commandText(line, left) : written, finished: left === 1 };
  }
}

export function demonstrate(
  realBook: RecipeBook,
  { subgoals: rule, demonstrationLines }: TextcraftSettings,
  task: Task,
  { seed, mistakeRate, variedShare = 0 }: DemonstrationOptions,
): Episode {
  const real = { book: realBook, listing: listingOf(realBook, task) };
  const variety = new Random(seed, 'lines', task.id);
  const varied =
    variety.float() < variedShare && recounted(realBook, real.listing, solve(realBook, real.listing), variety);
  const { book, listing: full } = varied || real;
  const route = solve(book, full);
  const used = branchesOf(route).flatMap(({ recipe }) => recipe?.line ?? []);
  const listing = demonstrationLines === 'all' ? full : shorten(full, new Set(used), variety);

  const random = new Random(seed, 'mistakes', task.id);
  const expert = new Expert(new Game(book, full.goal), rule, random, mistakeRate);
  if (rule === 'recursive' && used.some(() => random.float() < mistakeRate)) {
    const wrong = wrongRoute(book, listing.lines, route, random);
    expert.play(planOf(wrong), wrong !== route);
  }
  while (expert.score < 1) expert.play(planOf(route));

  const steps = expert.segments.map((segment) => segment.steps);
  const segments =
    rule === 'recursive' ? expert.segments : paperSegments(listing, '', steps.slice(0, -1).flat(), steps.at(-1)!, used);
  return { taskId: task.id, task: taskText(listing), segments, score: expert.score };
}

// Carries out plans, last line first, and recovers from the mistakes that it makes on purpose.
import type { Move, Segment, Step } from '../../contract/episode.ts';
import type { Random } from '../../contract/random.ts';
import { parseCommand } from './commands.ts';
import { commandText, type Form, FORMS, parseSubgoal, type PlanLine, planLines, subgoalText } from './form.ts';
import type { Game } from './game.ts';
import { judge } from './judge.ts';
import { refusedCommand } from './mistakes.ts';

/** The shares of mistakes that raise the flag too early, and that fail to raise it. */
const EARLY_FLAG_SHARE = 0.1;
const LATE_FLAG_SHARE = 0.1;

abstract class Expert {
  readonly segments: Segment[] = [];
  score = 0;
  private observation = '';

  constructor(
    protected readonly game: Game,
    protected readonly random: Random,
    private readonly mistakeRate: number,
  ) {}

  protected errs(): boolean {
    return this.random.float() < this.mistakeRate;
  }

  protected pursue(output: Pick<Segment, 'plan' | 'subgoal' | 'mistake'>, attempt: () => Step[]): Step[] {
    const { observation } = this;
    const isMet = judge(this.game, 'recursive', output.subgoal);
    const steps = attempt();
    this.segments.push({ ...output, observation, steps, met: isMet() });
    return steps;
  }

  protected step(command: string, finished: boolean): Step {
    const { observation, score, valid } = this.game.step(command);
    [this.observation, this.score] = [observation, score];
    return { command, finished, observation, score, valid };
  }

  protected blunder(command: string, finished: boolean): Step {
    return { ...this.step(command, finished), mistake: true };
  }
}

/** Keeps to one plan, and repeats a sub-goal that was cut short. */
export class SteadyExpert extends Expert {
  play(plan: PlanLine[], form: Form, errsInFlags: boolean): void {
    for (let index = plan.length - 1; index >= 0; index--) {
      for (let repeats = plan[index].repeats; repeats > 0;) {
        const opening = this.segments.length === 0 && { plan: planLines(form, plan).join('\n') };
        const lines = [{ ...plan[index], repeats }, ...plan.slice(0, index).reverse()];
        const subgoal = subgoalText(form, lines[0], index);
        const steps = this.pursue({ ...opening, subgoal }, () => this.attempt(form, lines, errsInFlags));
        repeats -= steps.filter(({ valid }) => valid).length;
      }
    }
  }

  /** The steps for the first of the lines that are left. A flag raised too early leaves repeats undone. */
  private attempt(form: Form, lines: PlanLine[], errsInFlags: boolean): Step[] {
    const [{ repeats }] = lines;
    const steps: Step[] = [];
    for (let left = repeats; left > 0; left--) {
      const [command, isLast] = [commandText(form, lines[0], left), left === 1];
      if (this.errs()) {
        const draw = errsInFlags ? this.random.float() : 0.5;
        const slip = refusedCommand(this.game, command, repeats, this.random);
        if (draw < EARLY_FLAG_SHARE) return [...steps, this.blunder(isLast ? slip : command, true)];
        if (draw > 1 - LATE_FLAG_SHARE && isLast && this.mayOvershoot(form, lines)) {
          return [...steps, this.blunder(command, false), this.blunder(command, true)];
        }
        steps.push(this.blunder(slip, false));
      }
      steps.push(this.step(command, isLast));
    }
    return steps;
  }

  /** One craft too many must not use up what a later line needs, and nothing follows the goal. */
  private mayOvershoot(form: Form, [line, ...later]: PlanLine[]): boolean {
    const trial = this.game.fork();
    const outcomes = [{ ...line, repeats: 2 }, ...later].flatMap((each) =>
      Array.from({ length: each.repeats }, () => trial.step(commandText(form, each, 1))),
    );
    return later.length > 0 && outcomes.slice(2).every(({ valid }) => valid);
  }
}

/** Leaves a plan at the first sub-goal that ends in a refusal, which calls for a new one. */
export class ReactiveExpert extends Expert {
  play(plan: PlanLine[], isWrong = false): void {
    const mayStopEarly = this.segments.length === 0 && !isWrong;
    // A plan is carried out backwards, so its last line is its first sub-goal.
    const written = planLines(FORMS.reactive, plan).slice(0, -1).join('\n');
    for (let index = plan.length - 1; index >= 0 && this.score < 1; index--) {
      const opening = index === plan.length - 1 && { plan: written, ...(isWrong && { mistake: true }) };
      const subgoal = subgoalText(FORMS.reactive, plan[index], index);
      const steps = this.pursue({ ...opening, subgoal }, () => this.attempt(plan[index], mayStopEarly));
      if (!steps[steps.length - 1].valid) return;
    }
  }

  private attempt(line: PlanLine, mayStopEarly: boolean): Step[] {
    const steps: Step[] = [];
    const refusals = (): number => steps.length - 1 - steps.findLastIndex(({ valid }) => valid);
    for (let left = line.repeats; left > 0;) {
      // A second refusal in a row is the plan's fault, and not a slip.
      if (refusals() >= 2) left = 1;
      const command = commandText(FORMS.reactive, line, left);
      if (refusals() === 0 && this.errs()) {
        const slip = refusedCommand(this.game, command, line.repeats, this.random);
        if (mayStopEarly && this.random.float() < EARLY_FLAG_SHARE) {
          return [...steps, this.blunder(left > 1 ? command : slip, true)];
        }
        steps.push(this.blunder(slip, false));
      }
      steps.push(this.step(command, left === 1));
      if (left === 1 || refusals() === 0) left--;
    }
    return steps;
  }
}

/** A recursive sub-goal comes to a command and a count. */
export function* follow(form: Form, subgoal: string): Generator<Move, void, string> {
  const { command: written, repeats } = parseSubgoal(subgoal);
  const parsed = parseCommand(written);
  const line = parsed.kind === 'craft' ? { ...parsed, craft: parsed } : parsed;
  for (let left = repeats; left > 0; left--) {
    yield { command: 'item' in line ? commandText(form, line, left) : written, finished: left === 1 };
  }
}

import type { Environment } from '../contract/benchmark.ts';
import type { Step, Usage } from '../contract/episode.ts';
import type { Experiment } from '../contract/experiment.ts';

export class TokenCounter {
  readonly usage: Usage = { tokens: 0, computedTokens: 0, truncatedCalls: 0 };

  /** `tokens` is a call's prompt plus its output. */
  add(tokens: number, computed: number, truncated: boolean): void {
    this.usage.tokens += tokens;
    this.usage.computedTokens += computed;
    this.usage.truncatedCalls += Number(truncated);
  }
}

/** One episode as it stands. Every agent acts through this, so all are held to the same limit and measures. */
export class Play {
  observation: string;
  private standing = 0;
  private done = false;
  private best = 0;
  private turns = 0;
  /** Refused or looping steps. */
  private wasted = 0;
  private readonly tried = new Set<string>();
  private readonly states: Set<string | undefined>;

  constructor(
    readonly environment: Environment,
    private readonly limits: Pick<Experiment['agent'], 'maxSteps' | 'patience'>,
  ) {
    this.observation = environment.observation;
    this.states = new Set([environment.state?.()]);
  }

  get goesOn(): boolean {
    const { maxSteps, patience } = this.limits;
    return !this.done && this.turns < maxSteps && this.wasted < (patience || Infinity);
  }

  get score(): number {
    return Math.max(0, this.standing);
  }

  /** The environment gets the command exactly as it was written. */
  async act(command: string): Promise<Step> {
    const { observation, score, valid, done } = await this.environment.step(command);
    [this.standing, this.done] = [score, done];
    return this.record(command, observation, valid);
  }

  /** Output that is no command: an invalid action, which the environment never sees. */
  refuse(output: string, reply: string): Step {
    return this.record(output, reply, false);
  }

  /** A turn with no action, such as a thought. */
  pass(): void {
    this.turns++;
  }

  /** A loop is the same command from the same observation, with no progress in between. */
  private record(command: string, observation: string, valid: boolean): Step {
    const { tried, states, standing: score } = this;
    const [attempt, state] = [JSON.stringify([this.observation, command]), this.environment.state?.()];
    if (score > this.best || !states.has(state)) tried.clear();
    this.best = Math.max(this.best, score);
    states.add(state);
    this.observation = observation;
    this.pass();
    const looping = tried.size === tried.add(attempt).size;
    if (!valid || looping) this.wasted++;
    return { command, observation, score, valid, looping };
  }
}

// Guesses at the next tokens. Agents mostly repeat their context, in a form that they also repeat.
const MAX_MATCH = 12;
/** What vaguer situations foretell counts as this many observations of a more exact one. */
const PRIOR_WEIGHT = 2;

interface Guess {
  token: number;
  chance: number;
}

/** The token after the longest, then latest, earlier match of the first `length` tokens' end. */
function lookBack(tokens: readonly number[], length: number): { token: number; matched: number } {
  const last = length - 1;
  let [matched, matchEnd] = [0, -1];
  for (let end = last - 1; end >= 0 && matched < MAX_MATCH; end--) {
    let run = 0;
    while (run < MAX_MATCH && run <= end && tokens[end - run] === tokens[last - run]) run++;
    if (run > matched) [matched, matchEnd] = [run, end];
  }
  return { token: tokens[matchEnd + 1], matched };
}

/** Stands for "what `lookBack` says" among a situation's outcomes. */
const COPY = -1;

/** What followed a situation, and how often. */
type Outcomes = Map<number, number>;

/** Descriptions of the moment after `length` tokens, from the vaguest to the most exact. */
function situations(tokens: readonly number[], length: number, copy: ReturnType<typeof lookBack>): string[] {
  const match = Math.ceil(Math.log2(copy.matched + 1));
  const [before, last] = [tokens[length - 2], tokens[length - 1]];
  return [
    `${match}`,
    `${match} >${copy.token}`,
    `${match} ${last}`,
    `${match} ${last}>${copy.token}`,
    `${match} ${before} ${last}>${copy.token}`,
  ];
}

/** Learns from one adapter's outputs when copying from the context is right, and what comes instead when it is not. */
export class Drafter {
  private readonly seen = new Map<string, Outcomes>();

  /** `tokens` from `start` on are an output. */
  learn(tokens: readonly number[], start: number): void {
    if (this.seen.size > 200_000) this.seen.clear();
    for (let length = start; length < tokens.length; length++) {
      const copy = lookBack(tokens, length);
      const outcome = tokens[length] === copy.token ? COPY : tokens[length];
      for (const situation of situations(tokens, length, copy)) {
        const outcomes = this.seen.get(situation) ?? new Map<number, number>();
        this.seen.set(situation, outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1));
      }
    }
  }

  /** At most `count` tokens after `tokens`, as far as the chance that all are right stays above `least`. */
  draft(tokens: readonly number[], count: number, least: number): number[] {
    const text = [...tokens];
    for (let chance = 1; text.length < tokens.length + count;) {
      const guess = this.guess(text);
      chance *= guess.chance;
      if (chance <= least) break;
      text.push(guess.token);
    }
    return text.slice(tokens.length);
  }

  /** Each situation's counts refine the chances that the vaguer ones gave. */
  private guess(tokens: readonly number[]): Guess {
    const copy = lookBack(tokens, tokens.length);
    const chances: Outcomes = new Map([[COPY, copy.matched / (copy.matched + 1)]]);
    for (const situation of situations(tokens, tokens.length, copy)) {
      const outcomes = this.seen.get(situation);
      if (!outcomes) continue;
      let total = PRIOR_WEIGHT;
      for (const count of outcomes.values()) total += count;
      for (const [outcome, chance] of chances) chances.set(outcome, (chance * PRIOR_WEIGHT) / total);
      for (const [outcome, count] of outcomes) chances.set(outcome, (chances.get(outcome) ?? 0) + count / total);
    }
    const [outcome, chance] = [...chances].reduce((a, b) => (b[1] > a[1] ? b : a));
    return { token: outcome === COPY ? copy.token : outcome, chance };
  }
}

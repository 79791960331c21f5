import { InputError } from '../../contract/errors.ts';
import type { Atom, Goal } from './pddl.ts';

/** An official goal is decided in a few thousand tries at most. */
const MAX_TRIES = 1_000_000;

/** What is true now. A fact of one argument has '' as its second. */
export class Facts {
  /** predicate → first argument → second arguments */
  private readonly tables = new Map<string, Map<string, Set<string>>>();
  private readonly changed = new Set<string>();

  constructor(initial: Atom[]) {
    for (const [predicate, first, second = ''] of initial) this.row(predicate, first).add(second);
  }

  has(predicate: string, first: string, second = ''): boolean {
    if (predicate === '=') return first === second;
    return this.tables.get(predicate)?.get(first)?.has(second) ?? false;
  }

  /** Every x with (predicate x second), or with (predicate x anything) when `second` is left out. */
  firsts(predicate: string, second?: string): string[] {
    const found: string[] = [];
    this.tables.get(predicate)?.forEach((seconds, first) => {
      if (second === undefined ? seconds.size > 0 : seconds.has(second)) found.push(first);
    });
    return found;
  }

  /** Every x with (predicate first x). */
  seconds(predicate: string, first: string): string[] {
    return [...(this.tables.get(predicate)?.get(first) ?? [])];
  }

  set(truth: boolean, predicate: string, first: string, second = ''): void {
    if (this.has(predicate, first, second) === truth) return;
    this.row(predicate, first)[truth ? 'add' : 'delete'](second);
    const fact = `${predicate} ${first} ${second}`;
    if (!this.changed.delete(fact)) this.changed.add(fact);
  }

  /** Equal for equal states, however they were reached. */
  key(): string {
    return [...this.changed].sort().join(';');
  }

  satisfy({ required, forbidden }: Goal): boolean {
    const values = new Map<string, string>();
    const valueOf = (term = ''): string | undefined => (term[0] === '?' ? values.get(term) : term);
    let tries = 0;
    const from = (index: number): boolean => {
      if (++tries > MAX_TRIES) throw new InputError("The game's goal has too many cases to check.");
      if (index === required.length) {
        return !forbidden.some(([predicate, a, b]) => this.has(predicate, valueOf(a)!, valueOf(b)));
      }
      const [predicate, a, b] = required[index];
      const [first, second] = [valueOf(a), valueOf(b)];
      if (first !== undefined && second !== undefined) return this.has(predicate, first, second) && from(index + 1);
      const variable = first === undefined ? a : b!;
      const candidates = first === undefined ? this.firsts(predicate, second) : this.seconds(predicate, first);
      const found = candidates.some((candidate) => values.set(variable, candidate) && from(index));
      values.delete(variable);
      return found;
    };
    return from(0);
  }

  private row(predicate: string, first: string): Set<string> {
    const table = this.tables.get(predicate) ?? new Map<string, Set<string>>();
    const row = table.get(first) ?? new Set<string>();
    this.tables.set(predicate, table.set(first, row));
    return row;
  }
}

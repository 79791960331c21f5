/** Sequences as one prefix tree: a row for each distinct prefix, and no padding. */
export class Pack {
  readonly tokens: number[] = [];
  readonly positions: number[] = [];
  /** For each sequence here, by its index in the batch, the row of each of its tokens. */
  readonly paths = new Map<number, number[]>();
  /** The row before each row in its sequence, or −1. */
  readonly parents: number[] = [];

  /** `path` holds the rows that the sequence shares with earlier ones. */
  add(index: number, sequence: readonly number[], path: number[]): void {
    for (let position = path.length; position < sequence.length; position++) {
      this.parents.push(path.at(-1) ?? -1);
      this.positions.push(position);
      path.push(this.tokens.push(sequence[position]) - 1);
    }
    this.paths.set(index, path);
  }
}

export function sharedLength(first: readonly number[], second: readonly number[]): number {
  const limit = Math.min(first.length, second.length);
  let length = 0;
  while (length < limit && first[length] === second[length]) length++;
  return length;
}

/** Dictionary order, in which a sequence shares its longest prefix with a neighbour. */
export function compareSequences(first: readonly number[], second: readonly number[]): number {
  const length = sharedLength(first, second);
  return (first.at(length) ?? -1) - (second.at(length) ?? -1);
}

export function pack(sequences: readonly (readonly number[])[], passTokens: number): Pack[] {
  const order = [...sequences.keys()].sort((a, b) => compareSequences(sequences[a], sequences[b]));
  const packs: Pack[] = [];
  order.forEach((index, place) => {
    const [sequence, current, previous] = [sequences[index], packs.at(-1), order[place - 1]];
    const shared = current ? sharedLength(sequence, sequences[previous]) : 0;
    const size = (current?.tokens.length ?? 0) + sequence.length - shared;
    // A pass may run long rather than compute a long prefix twice.
    if (current && size <= Math.max(passTokens, sequence.length + Math.min(shared, passTokens))) {
      current.add(index, sequence, current.paths.get(previous)?.slice(0, shared) ?? []);
    } else {
      packs[packs.push(new Pack()) - 1].add(index, sequence, []);
    }
  });
  return packs;
}

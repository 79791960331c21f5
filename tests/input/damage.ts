import * as fc from 'fast-check';
import { InputError } from '../../src/contract/errors.ts';

/** `FUZZ_RUNS=100000 npx vitest run tests/input --testTimeout=0` searches for longer. */
export const seeded = (numRuns: number) => ({ seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? numRuns) });

/** `whole` with a few stretches dropped, repeated, or replaced by one of `pieces` or by a stretch from elsewhere. */
export function damagedText(whole: string, pieces: string[]) {
  const place = fc.noBias(fc.nat(whole.length));
  const stretch = fc.tuple(place, fc.nat(60)).map(([start, length]) => whole.slice(start, start + length));
  const piece = fc.oneof(fc.constantFrom('', '\0', '\u2028', '語', ...pieces), stretch);
  const edit = fc.tuple(place, fc.nat(20), piece, fc.constantFrom(1, 1, 1, 2, 100));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (text, [start, length, piece, times]) =>
          text.slice(0, start) + piece.repeat(times) + text.slice(start + length),
        whole,
      ),
    );
}

const ODD_VALUES = [undefined, null, true, -1, 0.5, 2 ** 53, 1e308, '', ' ', '__proto__', [], {}, [[]], [null]];

function pathsOf(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [[]];
  return [[], ...Object.entries(value).flatMap(([key, part]) => pathsOf(part).map((path) => [key, ...path]))];
}

/** Still JSON, so that it gets past the parser: one part of `whole` is odd, or is a damaged text or number. */
export function damagedJson(whole: unknown, pieces: string[] = []) {
  return fc.constantFrom(...pathsOf({ whole }).slice(1)).chain((path) => {
    const parentIn = (root) => path.slice(0, -1).reduce((part, key) => part[key], root);
    const old = parentIn({ whole })[path.at(-1)!];
    const alike = typeof old === 'string' ? damagedText(old, pieces) : fc.nat(100);
    return fc.oneof(fc.constantFrom(...ODD_VALUES), alike, alike).map((value) => {
      const copy = structuredClone({ whole });
      parentIn(copy)[path.at(-1)!] = value;
      return JSON.stringify(copy.whole ?? null);
    });
  });
}

/** Each input is read or is refused as bad input, and both happen, or the damage would test nothing. */
export async function readsOrRefuses<Input>(
  inputs: fc.Arbitrary<Input>,
  runs: number,
  read: (input: Input) => unknown,
  isRefusal = (error: unknown) => error instanceof InputError,
) {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      outcomes.add('read');
    } catch (error) {
      // A reader that wraps whatever it catches must not pass a bug of its own off as bad input.
      if (!isRefusal(error) || /Cannot read propert|is not a function|not iterable|call stack/.test(String(error)))
        throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, seeded(runs));
  if (outcomes.size < 2) throw new Error(`Every input was ${[...outcomes]}.`);
}

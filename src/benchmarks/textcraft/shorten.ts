import type { Random } from '../../contract/random.ts';
import type { Listing } from './tasks.ts';

/** Keeps the used lines and up to `most` others, 0.4 of that on average, by preference those that a model could take for a used one. */
export function shorten({ lines, goal }: Listing, used: Set<string>, most: number, random: Random): Listing {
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
    .slice(0, Math.floor((most + 1) * random.float() ** 1.5));
  return { lines: random.shuffled([...used, ...others.map(({ line }) => line)]), goal };
}

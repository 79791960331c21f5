export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** NaN for no values. */
export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The chance that a positive scores above a negative, ties counting half. NaN when either kind is missing. */
export function areaUnderCurve(positives: readonly number[], negatives: readonly number[]): number {
  return mean(positives.map((positive) => mean(negatives.map((negative) => (Math.sign(positive - negative) + 1) / 2))));
}

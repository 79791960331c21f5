import { availableParallelism } from 'node:os';
import { InputError } from '../contract/errors.ts';

/** The threads that the model may use: MULTI2_THREADS, or else every core. */
export function threadCount(): number {
  const text = process.env.MULTI2_THREADS?.trim();
  if (!text) return availableParallelism();
  if (/^[1-9]\d{0,2}$/.test(text)) return Number(text);
  throw new InputError(`MULTI2_THREADS must be a whole number from 1 to 999, and it is ${JSON.stringify(text)}.`);
}

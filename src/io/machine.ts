import { totalmem } from 'node:os';

const USABLE_SHARE = 0.9;

export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** What runs may take of so much memory. */
export function usable(bytes = machineMemory()): number {
  return USABLE_SHARE * bytes;
}

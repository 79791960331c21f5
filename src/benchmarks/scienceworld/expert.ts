import { KEEP_WAITING } from './executor.ts';
import { BIOLOGY } from './scripts/biology.ts';
import { CHEMISTRY } from './scripts/chemistry.ts';
import { ELECTRICITY } from './scripts/electricity.ts';
import { HEAT } from './scripts/heat.ts';
import { PLANES } from './scripts/planes.ts';
import { order, read, type Script } from './scripts/script.ts';

/** Part of the benchmark's version. */
export const EXPERT_VERSION = 2;

const FAMILIES = [...BIOLOGY, ...CHEMISTRY, ...ELECTRICITY, ...HEAT, ...PLANES];

/** The expert's planner. Where its script ends before the task does, it waits, and never guesses. */
export function* plan(task: string, view: string): Script {
  const family = FAMILIES.find(([pattern]) => pattern.test(task));
  if (family) {
    const [pattern, script] = family;
    yield* script(read(/called the (.+?)\./, view), ...(pattern.exec(task)?.slice(1) ?? []));
  }
  yield* order(KEEP_WAITING);
}

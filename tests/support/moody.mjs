// The example's environment, which misbehaves for as long as a file of that name is in `options.folder`.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import courier from '../../examples/courier.mjs';

export default function moody({ folder }) {
  const asked = (mood) => existsSync(join(folder, mood));
  const benchmark = courier({ parcels: 1 });
  return {
    ...benchmark,
    async open(task) {
      if (asked('dead')) throw new Error('connection refused');
      if (asked('exit')) process.exit(7);
      if (asked('hold')) writeFileSync(join(folder, 'held'), process.env.SLURM_JOB_ID ?? '');
      while (asked('hold')) await sleep(20);
      const environment = await benchmark.open(task);
      environment.close = () => void (asked('dying') && writeFileSync(join(folder, 'dead'), ''));
      return environment;
    },
    concurrency: 1,
  };
}

// `npm run bench`: the lab against PyTorch and llama.cpp, on the same model, tokens and threads. See docs/performance.md.
import { cpus } from 'node:os';
import { InputError } from '../../src/contract/errors.ts';
import { fail, report, rounded } from './report.ts';
import { prepare, readOptions } from './setting.ts';
import { TARGETED, WORKS } from './works.ts';

async function main(): Promise<void> {
  const options = readOptions(Object.keys(TARGETED));
  const works = options.works.map((name) => {
    const work = WORKS[name];
    if (!work) throw new InputError(`There is no work ${name}. The works are ${Object.keys(WORKS).join(', ')}.`);
    if (options.model && ['offline', 'rollouts'].includes(name)) {
      throw new InputError(`${name} needs the run's own model. With --model, name other works in --works.`);
    }
    return work;
  });
  const setting = await prepare(options);
  const { model, experiment, threads, peak } = setting;
  console.error(
    `${model ?? experiment.model}, ${threads} threads of ${cpus().at(0)?.model}, ${rounded(peak / 1e9)} GFLOP/s`,
  );
  await report(works, setting);
}

await main().catch(fail);

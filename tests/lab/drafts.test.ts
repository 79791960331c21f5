import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BENCHMARK_NAMES } from '../../src/contract/dataset.ts';
import { experimentSchema } from '../../src/contract/experiment.ts';
import { experimentFields, schemasOf } from '../../src/contract/settings.ts';
import { draftOf, planOf, previewOf } from '../../src/main/drafts.ts';
import { experimentOf, presetIds, readPreset, readSource } from '../../src/main/experiments.ts';
import { isGrid, planGrid } from '../../src/main/grid-plan.ts';
import { parseAssignment } from '../../src/main/settings.ts';
import { textOf, valueOf } from '../../src/renderer/ui/fields.ts';
import { scratchFolder } from '../support/scratch.ts';

function sourceIn(text: string) {
  const file = join(scratchFolder(), 'saved.yaml');
  writeFileSync(file, text);
  return readSource(file);
}

test.each(BENCHMARK_NAMES)('the form has every setting of %s, and gives each default back', (benchmark) => {
  const leaves = [...schemasOf(experimentSchema, benchmark)].filter(
    ([, schema]) => !schema.properties && !schema.oneOf,
  );
  const fields = experimentFields(benchmark);
  expect(['version', 'benchmark.name', ...fields.map(({ path }) => path)].sort()).toEqual(
    leaves.map(([path]) => path).sort(),
  );
  for (const field of fields.filter(({ kind }) => kind !== 'choices' && kind !== 'switch')) {
    expect(valueOf(field, textOf(field, field.default)) ?? '', field.path).toEqual(field.default ?? '');
  }
});

test.each(presetIds())('the preset %s is the same through the form and through its file', (id) => {
  const source = readPreset(id);
  const draft = draftOf(source);
  const plan = planOf(draft);
  if (isGrid(source)) expect(plan).toEqual(planGrid(source, []));
  else expect(plan.cells[0].experiment).toEqual(experimentOf(source, []));
  expect(planOf(draftOf(sourceIn(previewOf(draft).file)))).toEqual(plan);
});

test('several seeds of a changed preset are the same grid in the file', () => {
  const draft = {
    preset: 'alfworld',
    changes: { 'benchmark.name': 'textcraft', 'lora.rank': 2 },
    grid: { seeds: [3, 4], settings: {} },
  };
  expect(planGrid(sourceIn(previewOf(draft).file), [])).toEqual(planOf(draft));
});

test.each(['lora.rank=', 'data.dataset= ', 'seed=null'])('--set %s is an error, and not the default', (assignment) => {
  expect(() => experimentOf(readPreset('smoke'), [parseAssignment(assignment)])).toThrow(/cannot be/);
});

test.skipIf(process.platform === 'win32')('a shell reads the command as the experiment that the form shows', () => {
  const awkward = fc.constantFrom(' ', "'", '"', '$(exit 1)', '`', '\\', '\n', '#', ': ', '=', 'é', '1', 'null', '[');
  const text = fc.array(awkward, { minLength: 1, maxLength: 5 }).map((parts) => parts.join(''));
  const changes = fc.record({
    name: text,
    description: fc.oneof(text, fc.constant(''), fc.constant(null)),
    'lora.targets': fc.subarray(['q_proj', 'v_proj'], { minLength: 1 }),
    'offline.learningRate': fc.constantFrom(1e-7, 0.5),
    'evaluation.oracleSwap': fc.boolean(),
  });
  fc.assert(
    fc.property(changes, (changed) => {
      const { command, experiment, file, fileName } = previewOf({ preset: 'smoke', changes: changed });
      const words = execFileSync('sh', ['-c', `printf '%s\\0' ${command}`], { encoding: 'utf8' }).split('\0');
      const overrides = words.filter((_, index) => words[index - 1] === '--set').map(parseAssignment);
      if (Object.values(changed).includes(null)) expect(words.slice(2, -1)).toEqual([fileName]);
      else expect(experimentOf(readPreset(words[2]), overrides)).toEqual(experiment);
      expect(experimentOf(sourceIn(file), [])).toEqual(experiment);
    }),
    { seed: 1, numRuns: 60 },
  );
});

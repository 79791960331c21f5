import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Decoder } from '../../src/engine/decoding/decoder.ts';
import { Trainer } from '../../src/engine/trainer.ts';
import { deviceOf, GPU, GREEDY, openFixture, relativeError, scratchFolder } from './helpers.ts';
import { watchSessions } from './sessions.ts';

const profiles = scratchFolder();
const sessions = watchSessions({ profiles });
/** MULTI2_TEST_GPU_HALF says that the device has float16, which SwiftShader lacks. */
const half = Boolean(process.env.MULTI2_TEST_GPU_HALF);

interface ProfileEvent {
  cat: string;
  args: { provider: string; op_name: string; output_type_shape?: Record<string, number[]>[] };
}

/** The operators that the CPU ran, with the type and the size of what each gave. */
function fallbacks() {
  for (const { session, provider } of sessions) if (provider !== 'cpu') session.endProfiling();
  const events = readdirSync(profiles)
    .flatMap((file) => JSON.parse(readFileSync(join(profiles, file), 'utf8')) as ProfileEvent[])
    .filter(({ cat }) => cat === 'Node');
  expect(events.filter(({ args }) => args.op_name === 'Gemm').length).toBeGreaterThan(50);
  return events
    .filter(({ args }) => args.provider === 'CPUExecutionProvider')
    .flatMap(({ args }) =>
      (args.output_type_shape ?? []).flatMap(Object.entries).map(([type, shape]: [string, number[]]) => ({
        op: args.op_name,
        type,
        shape,
      })),
    );
}

describe.runIf(GPU).each(half ? (['int8', 'float16'] as const) : (['int8'] as const))(`${GPU} in %s`, (precision) => {
  it("gives the CPU's tokens and gradient, keeps weights and cache on the device, and leaves the CPU only sizes", async () => {
    const cpu = await openFixture('qwen3', { precision });
    const { backbone, adapter } = await openFixture('qwen3', {
      device: deviceOf(GPU!, half),
      precision,
      keptTokens: 0,
    });
    sessions.length = 0;
    const stem = Array.from({ length: 60 }, (_, index) => (index * index) % 37);
    const requests = [5, 6].map((last) => ({ prompt: [...stem, last], maxTokens: 4, sampling: GREEDY, seed: last }));
    const written = await new Decoder(backbone, -1).generate(adapter, requests);
    const terms = requests.map(({ prompt }, index) => ({ prompt, output: written[index].tokens, weight: 1 }));
    const uploads = () =>
      sessions.filter(({ graph }) => graph.input.at(0)?.name === 'x').flatMap(({ sent }) => sent).length;
    const uploadsBefore = uploads();
    const { gradient } = await new Trainer(backbone).gradient(adapter, terms);

    if (GPU === 'webgpu') {
      expect(uploads()).toBe(uploadsBefore);
      const { layers, keyValueHeads, headSize } = backbone.config;
      const oneCache = stem.length * 4 * 2 * layers * keyValueHeads * headSize;
      const body = sessions.find(({ graph }) => graph.output[0].name === 'rows')!;
      expect(body.sent.at(-1)).toBeLessThan(oneCache / 5);
    }
    const isLookUp = ({ op, shape }: { op: string; shape: number[] }) =>
      ['Gather', 'Cast'].includes(op) && shape.length === 2 && shape[1] === backbone.config.width;
    const size = (shape: number[]) => shape.reduce((product, dim) => product * dim, 1);
    expect(fallbacks().filter((node) => size(node.shape) > 4 && node.op !== 'Identity' && !isLookUp(node))).toEqual([]);

    const expected = await new Decoder(cpu.backbone, -1).generate(adapter, requests);
    expect(written.map(({ tokens }) => tokens)).toEqual(expected.map(({ tokens }) => tokens));
    const exact = await new Trainer(cpu.backbone).gradient(adapter, terms);
    expect(relativeError(gradient, exact.gradient)).toBeLessThan(half ? 2e-2 : 1e-4);
  }, 300_000);
});

import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/contract/random.ts';
import { Decoder, type Generation, type Request } from '../../src/engine/decoding/decoder.ts';
import { Drafter } from '../../src/engine/decoding/draft.ts';
import { runInLockstep, type Job } from '../../src/engine/decoding/lockstep.ts';
import { PrefixCache } from '../../src/engine/decoding/prefix-cache.ts';
import { sample, UNTRUNCATED, type Sampling } from '../../src/engine/decoding/sampling.ts';
import { Slots } from '../../src/engine/decoding/slots.ts';
import { Stepper } from '../../src/engine/decoding/stepper.ts';
import { deviceOf, openFixture } from './helpers.ts';
import { watchSessions } from './sessions.ts';

const EOS = 2;
const random = new Random('decoding');
const text = (length: number) => Array.from({ length }, () => random.below(40));

watchSessions({ cudaOnCpu: true });

describe.each([
  ['llama', 'cpu'],
  ['mistral', 'cpu'],
  ['mistral', 'cuda'],
] as const)('the decoder on %s, with the graphs for %s', async (family, provider) => {
  const { backbone, adapter } = await openFixture(family, { device: deviceOf(provider) });
  const stepper = new Stepper((await openFixture(family)).backbone);

  /** No cache, no batch and no draft: each token's distribution comes from a pass over the whole text. */
  async function uncached(weights: Float32Array, { prompt, maxTokens, sampling, seed }: Request) {
    const [output, draws]: [number[], Random] = [[], new Random(seed)];
    while (output.length < maxTokens && output.at(-1) !== EOS) {
      const [{ entries }] = await stepper.step(weights, [{ owner: output, past: [], tokens: [...prompt, ...output] }]);
      const [logits] = await stepper.logits([stepper.featuresOf(entries.at(-1)!)]);
      output.push(sample(logits, sampling, draws.float()));
    }
    return output;
  }

  it('gives what uncached decoding gives, whatever shares its batch and its cache', async () => {
    const decoder = new Decoder(backbone, EOS);
    const stem = text(30);
    const samplings = [UNTRUNCATED, { temperature: 0, topK: 0, topP: 1 }, { temperature: 0.7, topK: 5, topP: 0.9 }];
    let prompts = [stem, [...stem, ...text(4)], stem, text(1), text(300), text(9)];
    for (const weights of [adapter, adapter, adapter.map((value) => -value)]) {
      const requests = prompts.map((prompt, seed) => ({
        prompt,
        seed,
        maxTokens: seed === 1 ? 70 : 8,
        sampling: samplings[seed % 3],
      }));
      const generations = await decoder.generate(weights, requests);
      for (const [index, request] of requests.entries())
        expect(generations[index].tokens).toEqual(await uncached(weights, request));
      prompts = prompts.map((prompt, index) => [...prompt, ...generations[index].tokens, ...text(index)]);
    }
  });

  it("is not misled by another adapter's answer to the same request", async () => {
    const decoder = new Decoder(backbone, -1);
    const request = { prompt: text(20), maxTokens: 30, sampling: UNTRUNCATED, seed: 1 };
    const near = adapter.map((value) => 0.9 * value);
    const [[first], [second]] = [await decoder.generate(adapter, [request]), await decoder.generate(near, [request])];
    expect(second.tokens).not.toEqual(first.tokens);
    expect(second.tokens).toEqual((await new Decoder(backbone, -1).generate(near, [request]))[0].tokens);
  });

  it('serves more sequences than it has slots, and computes twins once', async () => {
    const prompts = Array.from({ length: 70 }, (_, index) => text(10 + index));
    const requests = [...prompts, prompts[5]].map((prompt, seed) => ({
      prompt,
      seed,
      maxTokens: 3,
      sampling: UNTRUNCATED,
    }));
    const generations = await new Decoder(backbone, EOS).generate(adapter, requests);
    for (const [index, request] of requests.entries())
      expect(generations[index].tokens).toEqual(await uncached(adapter, request));
    expect(generations[70].computed).toBeLessThanOrEqual(3);
  });

  it('computes only what follows a known prefix', async () => {
    const decoder = new Decoder(backbone, -1);
    const request = { prompt: text(50), maxTokens: 5, sampling: UNTRUNCATED, seed: 0 };
    const [first] = await decoder.generate(adapter, [request]);
    const [second] = await decoder.generate(adapter, [
      { ...request, prompt: [...request.prompt, ...first.tokens, 7, 8] },
    ]);
    expect([first.computed, second.computed]).toEqual([55, 8]);
  });
});

describe('sampling', () => {
  const logits = Float32Array.from([0.1, 0.5, 0.15, 0.25], Math.log);
  const shares = (sampling: Sampling) => {
    const counts = [0, 0, 0, 0];
    for (let draw = 0; draw < 1000; draw++) counts[sample(logits, sampling, (draw + 0.5) / 1000)]++;
    return counts;
  };

  it.each([
    [UNTRUNCATED, [100, 500, 150, 250]],
    [{ temperature: 0.5, topK: 0, topP: 1 }, [29, 725, 65, 181]],
    [{ temperature: 1, topK: 2, topP: 1 }, [0, 667, 0, 333]],
    [{ temperature: 1, topK: 0, topP: 0.8 }, [0, 556, 166, 278]],
    [{ temperature: 1, topK: 3, topP: 0.8 }, [0, 667, 0, 333]],
    [{ temperature: 0, topK: 50, topP: 0.9 }, [0, 1000, 0, 0]],
  ])('with %j', (sampling, expected) => {
    shares(sampling).forEach((count, token) => {
      expect(Math.abs(count - expected[token])).toBeLessThanOrEqual(expected[token] === 0 ? 0 : 1);
    });
  });
});

describe('the drafter', () => {
  it('copies what followed the longest earlier match, as far as that is likely enough', () => {
    const tokens = [1, 2, 3, 4, 5, 6, 9, 2, 7, 1, 2];
    expect([0.35, 0.6, 0.7].map((least) => new Drafter().draft(tokens, 9, least))).toEqual([[3, 4, 5], [3], []]);
    expect(new Drafter().draft([1, 2, 3], 9, 0)).toEqual([]);
  });

  it('learns what outputs put in place of a copy', () => {
    const drafter = new Drafter();
    for (let item = 10; item < 20; item++) drafter.learn([item, 1, 2, item, 1, 8, 9], 3);
    expect(drafter.draft([30, 1, 2, 30], 9, 0.6)).toEqual([1, 8, 9]);
  });
});

it('forgets the least recently used prefixes', () => {
  const [cache, adapter] = [new PrefixCache(10), new Float32Array(1)];
  const texts = [0, 1, 2].map((first) => [first, 5, 6, 7]);
  for (const tokens of texts)
    cache.store(
      adapter,
      tokens,
      tokens.map(() => new Float32Array(1)),
    );
  cache.lookUp(adapter, texts[0]);
  cache.trim();
  expect(texts.map((tokens) => cache.lookUp(adapter, tokens).length)).toEqual([4, 0, 4]);
});

describe('lockstep', () => {
  const adapter = new Float32Array(1);
  const request = (seed: number) => ({ prompt: [1], maxTokens: 1, sampling: UNTRUNCATED, seed });
  const recorder = (batches: number[][], room = Infinity) => ({
    room,
    generate: (
      _: Float32Array,
      requests: readonly Request[],
      onAnswer?: (index: number, answer: Generation) => void,
    ) => {
      batches.push(requests.map(({ seed }) => seed));
      for (const index of requests.keys()) onAnswer?.(index, { tokens: [], computed: 0 });
      return Promise.resolve([]);
    },
  });
  const jobsOf = (counts: number[], delays: number[] = []) =>
    counts.map((calls, job): Job => async (generate) => {
      for (let call = 0; call < calls; call++) {
        await generate(adapter, request(job));
        if (delays[job]) await sleep(delays[job]);
      }
    });

  it.each([[[0, 0, 0, 0]], [[9, 4, 0, 2]]])('makes the same batches when environments take %j ms', async (delays) => {
    const batches: number[][] = [];
    await runInLockstep(recorder(batches), jobsOf([2, 1, 3, 1], delays), 3);
    expect(batches).toEqual([[0, 1, 2], [0, 2, 3], [2]]);
  });

  it('starts more jobs only once few enough are left', async () => {
    const batches: number[][] = [];
    await runInLockstep(recorder(batches), jobsOf([1, 2, 3, 1, 1]), 3, 1);
    expect(batches).toEqual([
      [0, 1, 2],
      [1, 2],
      [2, 3, 4],
    ]);
  });

  it.each([[[0, 0]], [[0, 9]]])('starts the same wave when its last jobs end after %j ms', async (delays) => {
    const batches: number[][] = [];
    await runInLockstep(recorder(batches), jobsOf([1, 1, 1, 1, 1], delays), 2, 1);
    expect(batches).toEqual([[0, 1], [2, 3], [4]]);
  });

  it("holds later jobs back while the earlier ones' contexts fill the decoder's room", async () => {
    const batches: number[][] = [];
    await runInLockstep(recorder(batches, 2), jobsOf([2, 1, 2]), 3);
    expect(batches).toEqual([[0, 1], [0, 2], [2]]);
  });

  it('winds up every job before it throws', async () => {
    let closed = 0;
    const endless: Job = async (generate) => {
      try {
        for (;;) await generate(adapter, request(0));
      } finally {
        closed++;
      }
    };
    await expect(
      runInLockstep(recorder([]), [endless, () => Promise.reject(new Error('broken')), endless], 3),
    ).rejects.toThrow('broken');
    expect(closed).toBe(2);
  });
});

it('seats every sequence once, as passes shrink and grow', async () => {
  const slots = new Slots((await openFixture('llama')).backbone.config, 1e6);
  const tenants = Array.from({ length: 6 }, (_, name) => ({ name, owner: {}, past: [] }));
  const draws = new Random('seating');
  for (let pass = 0; pass < 50; pass++) {
    const chosen = draws.shuffled(tenants).slice(0, 1 + draws.below(6));
    expect(new Set(slots.load(chosen).seated)).toEqual(new Set(chosen));
  }
});

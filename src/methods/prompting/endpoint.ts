// An OpenAI-compatible server. The key comes from the environment alone, so no experiment or run ever holds it.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { InputError } from '../../contract/errors.ts';
import type { Experiment } from '../../contract/experiment.ts';
import { networkReason } from '../../io/download.ts';
import type { Complete } from './chat.ts';

const FIRST_DELAY_SECONDS = 0.5;
const LONGEST_DELAY_SECONDS = 60;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const TOO_LONG = /context[ _](length|size|window)|maximum context|too long/i;

const replySchema = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })).min(1),
  usage: z.object({
    total_tokens: z.number(),
    prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
  }),
});

function keyFor(url: URL): string {
  const key = process.env.MULTI2_API_KEY?.trim() ?? '';
  if (!/^[!-~]*$/.test(key)) throw new InputError('MULTI2_API_KEY holds a character that no key can have.');
  if (key === '' || url.protocol === 'https:' || LOOPBACK.test(url.hostname)) return key;
  throw new InputError(
    `MULTI2_API_KEY would travel unencrypted to ${url.host}. Use https or an SSH tunnel, or unset it.`,
  );
}

/** `pause` is called before each request, and may throw to stop the run. */
export function remoteModel({ model, agent, endpoint }: Experiment, pause: () => void): Complete {
  const url = new URL(`${endpoint.url?.replace(/\/+$/, '')}/chat/completions`);
  const key = keyFor(url);
  // A server may quote the key, as in an error about it.
  const redacted = (text: string): string => (key ? text.replaceAll(key, '[key]') : text);

  async function post(body: string): Promise<{ status: number; text: string }> {
    for (let attempt = 0; ; attempt++) {
      pause();
      let reason: string;
      let delay = FIRST_DELAY_SECONDS * 2 ** attempt;
      try {
        const response = await fetch(url, {
          method: 'POST',
          headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
          body,
          redirect: 'manual',
          signal: AbortSignal.timeout(1000 * endpoint.timeoutSeconds),
        });
        const { status, headers } = response;
        const text = await response.text();
        if (status < 500 && status !== 408 && status !== 429) return { status, text };
        [reason, delay] = [`it answered ${status}`, Number(headers.get('retry-after') ?? NaN) || delay];
      } catch (error) {
        reason = redacted(networkReason(error));
      }
      if (attempt >= endpoint.retries) throw new Error(`${url.href} failed ${attempt + 1} times: ${reason}.`);
      await sleep(1000 * Math.min(delay, LONGEST_DELAY_SECONDS));
    }
  }

  return async (_seat, messages, maxTokens, seed) => {
    const sampling = {
      temperature: agent.temperature,
      top_p: agent.topP,
      ...(agent.topK > 0 && { top_k: agent.topK }),
    };
    const { status, text } = await post(
      JSON.stringify({ model, messages, max_tokens: maxTokens, seed: seed >>> 1, ...sampling }),
    );
    if (status === 400 && TOO_LONG.test(text)) return undefined;
    if (status === 401 || status === 403) throw new InputError(`${url.origin} refuses the key. Check MULTI2_API_KEY.`);
    if (status !== 200) {
      const advice = text.includes('top_k') ? ' For a server with no top_k, set agent.topK to 0.' : '';
      throw new InputError(`${url.href} answered ${status}: ${redacted(text).slice(0, 300)}${advice}`);
    }
    const reply = replySchema.safeParse(await new Response(text).json().catch(() => undefined)).data;
    if (!reply) throw new InputError(`${url.href} does not answer as OpenAI's API does, with choices and usage.`);
    const { total_tokens: tokens, prompt_tokens_details: details } = reply.usage;
    return {
      text: redacted(reply.choices[0].message.content ?? ''),
      tokens,
      computed: tokens - (details?.cached_tokens ?? 0),
    };
  };
}

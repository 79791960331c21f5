import type { z } from 'zod';
import type { AgentgymSettings } from '../../contract/benchmarks/agentgym.ts';
import { EnvironmentFault, InputError } from '../../contract/errors.ts';
import { networkReason } from '../../io/download.ts';

const QUOTED_CHARACTERS = 300;

const quote = (value: unknown): string => JSON.stringify(value).slice(0, QUOTED_CHARACTERS);

export class Reply {
  constructor(
    private readonly route: string,
    readonly body: unknown,
  ) {}

  /** A field that is missing or of another type means wrong settings, which no retry can mend. */
  read<Value>(name: string, schema: z.ZodType<Value>, expected: string): Value {
    const fields = Object(this.body) as Record<string, unknown>;
    const result = schema.safeParse(fields[name]);
    if (result.success) return result.data;
    const found = Object.hasOwn(fields, name) ? `it is ${quote(fields[name])}` : `it has ${quote(Object.keys(fields))}`;
    throw new InputError(
      `The reply to ${this.route} should have ${expected} in "${name}", but ${found}. Check benchmark.fields.`,
    );
  }
}

async function readText(response: Response, maxKilobytes: number): Promise<string> {
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bytes += chunk.length;
      if (bytes > maxKilobytes * 1024) throw new Error(`the reply is over ${maxKilobytes} KB (maxReplyKilobytes)`);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit)).text();
}

export async function post(settings: AgentgymSettings, route: string, body: object): Promise<Reply> {
  const url = settings.url.replace(/\/$/, '') + route;
  const signal = AbortSignal.timeout(Math.ceil(settings.timeoutSeconds * 1000));
  try {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      redirect: 'error',
      signal,
    });
    const text = await readText(response, settings.maxReplyKilobytes);
    if (!response.ok) throw new Error(`HTTP ${response.status} ${quote(text)}`);
    const reply: unknown = JSON.parse(text);
    // AgentGym's servers report their own exceptions with status 200.
    const { error } = Object(reply) as { error?: unknown };
    if (error) throw new Error(`the server reports ${quote(error)}`);
    return new Reply(route, reply);
  } catch (error) {
    const reason = signal.aborted ? `no reply within ${settings.timeoutSeconds} s` : networkReason(error);
    throw new EnvironmentFault(`POST ${url} failed: ${reason}`);
  }
}

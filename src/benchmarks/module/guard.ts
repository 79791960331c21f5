import { pathToFileURL } from 'node:url';
import type { z } from 'zod';
import { EnvironmentFault, InputError, messageOf } from '../../contract/errors.ts';

type Failure = typeof InputError | typeof EnvironmentFault;

/** Stands between the lab and a user's code, so that whatever goes wrong there is named by file and call. */
export class Guard {
  constructor(
    private readonly path: string,
    private readonly timeoutSeconds: number,
  ) {}

  check<Value>(call: string, schema: z.ZodType<Value>, value: unknown): Value {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const problems = result.error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${path.join('.') || 'value'}: ${message}`);
    throw new InputError(`${this.path}: ${call} gave something unusable (${problems.join('; ')}).`);
  }

  async run<Value>(call: string, Failure: Failure, work: () => Value | Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(
        () => reject(new Error(`no answer within ${this.timeoutSeconds} s`)),
        this.timeoutSeconds * 1000,
      );
    });
    try {
      return await Promise.race([work(), timeout]);
    } catch (error) {
      throw this.failure(call, Failure, error);
    } finally {
      clearTimeout(timer);
    }
  }

  runNow<Value>(call: string, schema: z.ZodType<Value>, work: () => unknown): Value {
    let value: unknown;
    try {
      value = work();
    } catch (error) {
      throw this.failure(call, EnvironmentFault, error);
    }
    return this.check(call, schema, value);
  }

  private failure(call: string, Failure: Failure, error: unknown): Error {
    const stack = error instanceof Error ? (error.stack ?? '') : '';
    const line = /^\S*?:(\d+)/.exec(stack.split(pathToFileURL(this.path).href)[1] ?? '')?.[1];
    return new Failure(`${this.path}${line ? `:${line}` : ''}: ${call} failed: ${messageOf(error)}`);
  }
}

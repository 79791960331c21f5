import { z } from 'zod';

/** A host parses a call's argument list with its method's schema before it reaches the Lab. */
export type Arguments<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer List) => unknown ? z.ZodType<List> : never;
};

export const nothing = z.tuple([]);
export const word = z.string().min(1).max(200);
export const position = z.int().min(0);
/** On the lab's machine. A page gets one by uploading a file. */
export const filePath = z.string().min(1).max(4096);
/** Settings by dotted path, as in `{ 'lora.rank': 8 }`. Null leaves one at its default. */
export const changesSchema: z.ZodType<Record<string, unknown>> = z.record(word, z.json());

import { z } from 'zod';

export const moduleSettings = z.strictObject({
  name: z.literal('module'),
  path: z
    .string()
    .min(1)
    .optional()
    .describe('Path of a JavaScript module with your environment. It runs with your rights'),
  options: z
    .record(z.string(), z.json())
    .default({})
    .describe("Given to the module's default export, if that is a function"),
  timeoutSeconds: z.number().positive().max(86_400).default(120).describe('Longest wait for a promise from the module'),
});
export type ModuleSettings = z.infer<typeof moduleSettings>;

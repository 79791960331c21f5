import { z } from 'zod';

const field = (name: string, help: string): z.ZodDefault<z.ZodString> => z.string().min(1).default(name).describe(help);
const ranges = (value: string, split: string): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .max(10_000)
    .regex(/^\s*(\d{1,9}(\s*-\s*\d{1,9})?\s*(,\s*|$))*$/, 'Expected task indices such as "0-30, 140-180"')
    .default(value)
    .describe(`Task indices of the ${split} split, such as "0-30, 140-180". Both ends count`);
const extras = (request: string): z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodJSONSchema>> =>
  z.record(z.string(), z.json()).default({}).describe(`More fields for the body of ${request}`);

export const agentgymSettings = z.strictObject({
  name: z.literal('agentgym'),
  url: z
    .url({ protocol: /^https?$/ })
    .refine(
      (url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url),
      'Settings are saved and shared: leave out passwords and queries',
    )
    .default('http://127.0.0.1:36001')
    .describe("The environment server's address"),
  version: z
    .string()
    .max(200)
    .default('1')
    .describe('Change it when the server changes, so that results are not reused'),
  splits: z
    .strictObject({
      train: ranges('0-79', 'train'),
      validation: ranges('80-89', 'validation'),
      id: ranges('90-99', 'ID test'),
      ood: ranges('', 'OOD test'),
    })
    .prefault({}),
  fields: z
    .strictObject({
      taskIndex: field('data_idx', 'The field of /reset that chooses the task'),
      task: z
        .string()
        .min(1)
        .optional()
        .describe("The field of /reset's reply with the task. Otherwise its observation"),
      observation: field('observation', 'The field of a reply with the observation'),
      score: field('reward', "The field of /step's reply with the reward or score"),
      done: field('done', "The field of /step's reply that ends the episode"),
    })
    .prefault({}),
  createBody: extras('/create'),
  resetBody: extras('/reset'),
  scoring: z
    .enum(['sum', 'latest'])
    .default('sum')
    .describe("Whether an episode's score is the sum of the score field over its steps, or the latest value"),
  fullScore: z.number().positive().default(1).describe("The server's score for a solved task"),
  refusals: z
    .array(z.string().min(1))
    .default(['Nothing happens', 'Could not ', 'No known action', 'Invalid action'])
    .describe('A reply that holds one of these phrases, in any case, means that the command was refused'),
  concurrency: z.int().min(1).max(256).default(4).describe('Episodes open at once'),
  timeoutSeconds: z.number().positive().max(86_400).default(60).describe('Longest wait for a reply'),
  maxReplyKilobytes: z.int().min(1).max(100_000).default(2048).describe('Largest reply'),
});
export type AgentgymSettings = z.infer<typeof agentgymSettings>;

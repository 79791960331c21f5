import { z } from 'zod';

export const moduleSettings = z.strictObject({ name: z.literal('module') });
export type ModuleSettings = z.infer<typeof moduleSettings>;

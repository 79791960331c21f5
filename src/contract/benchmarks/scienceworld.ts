import { z } from 'zod';

export const scienceworldSettings = z.strictObject({ name: z.literal('scienceworld') });
export type ScienceworldSettings = z.infer<typeof scienceworldSettings>;

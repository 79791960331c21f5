import { z } from 'zod';

export const alfworldSettings = z.strictObject({ name: z.literal('alfworld') });
export type AlfworldSettings = z.infer<typeof alfworldSettings>;

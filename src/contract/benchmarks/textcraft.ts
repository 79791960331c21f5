import { z } from 'zod';

export const textcraftSettings = z.strictObject({ name: z.literal('textcraft') });
export type TextcraftSettings = z.infer<typeof textcraftSettings>;

import { z } from 'zod';

export const alfworldSettings = z.strictObject({
  name: z.literal('alfworld'),
  games: z
    .string()
    .min(1)
    .optional()
    .describe('Folder or zip of the official games. Left out: ALFWORLD_DATA, ~/.cache/alfworld, then the download'),
  download: z.boolean().default(false).describe('Download the official archive when no games are found'),
  downloadUrl: z
    .url({ protocol: /^https?$/ })
    .default('https://github.com/alfworld/alfworld/releases/download/0.4.2/json_2.1.3_tw-pddl.zip')
    .describe('Where the archive is downloaded from: the official release, or a mirror of it'),
});
export type AlfworldSettings = z.infer<typeof alfworldSettings>;

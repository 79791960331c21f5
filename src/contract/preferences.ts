// What holds for a workspace, whatever the experiment. The Settings screen and `multi2 config` are made from this.
import { z } from 'zod';

const cores = z.int().min(1).max(4096);

const scheduler = z.strictObject({
  cores: cores.optional().describe('Cores that all runs together may use. Left out: all'),
  coresPerRun: cores.default(8).describe('Runs work side by side where each can have at least this many cores'),
  memoryGigabytes: z
    .number()
    .positive()
    .optional()
    .describe("Memory that all runs together may use. Left out: nine tenths of the machine's"),
});

const benchmarks = z.strictObject({
  alfworldGames: z.string().min(1).optional().describe("Folder or zip of ALFWorld's games. ALFWORLD_DATA overrides it"),
  scienceworldJar: z.string().min(1).optional().describe("ScienceWorld's JAR or wheel. SCIENCEWORLD_JAR overrides it"),
});

export const preferencesSchema = z.strictObject({
  version: z.literal(1).default(1),
  scheduler: scheduler.prefault({}),
  benchmarks: benchmarks.prefault({}),
});
export type Preferences = z.infer<typeof preferencesSchema>;

import { z } from 'zod';

/** Each task's number of variations. */
export const SCIENCEWORLD_VARIATIONS = {
  boil: 30,
  'change-the-state-of-matter-of': 30,
  'chemistry-mix': 32,
  'chemistry-mix-paint-secondary-color': 36,
  'chemistry-mix-paint-tertiary-color': 36,
  'find-animal': 300,
  'find-living-thing': 300,
  'find-non-living-thing': 300,
  'find-plant': 300,
  freeze: 30,
  'grow-fruit': 126,
  'grow-plant': 126,
  'identify-life-stages-1': 14,
  'identify-life-stages-2': 10,
  'inclined-plane-determine-angle': 168,
  'inclined-plane-friction-named-surfaces': 1386,
  'inclined-plane-friction-unnamed-surfaces': 162,
  'lifespan-longest-lived': 125,
  'lifespan-longest-lived-then-shortest-lived': 125,
  'lifespan-shortest-lived': 125,
  'measure-melting-point-known-substance': 436,
  'measure-melting-point-unknown-substance': 300,
  melt: 30,
  'mendelian-genetics-known-plant': 120,
  'mendelian-genetics-unknown-plant': 480,
  'power-component': 20,
  'power-component-renewable-vs-nonrenewable-energy': 20,
  'test-conductivity': 900,
  'test-conductivity-of-unknown-substances': 600,
  'use-thermometer': 540,
} as const;
export type ScienceworldTaskName = keyof typeof SCIENCEWORLD_VARIATIONS;
export const SCIENCEWORLD_TASKS = Object.keys(SCIENCEWORLD_VARIATIONS) as ScienceworldTaskName[];

const taskNames = z.array(z.enum(SCIENCEWORLD_TASKS));

export const scienceworldSettings = z.strictObject({
  name: z.literal('scienceworld'),
  jar: z
    .string()
    .min(1)
    .optional()
    .describe('Path of the ScienceWorld JAR or wheel. Otherwise SCIENCEWORLD_JAR, or else a download of 8 MB'),
  downloadUrl: z
    .url({ protocol: /^https?$/ })
    .default('https://raw.githubusercontent.com/allenai/ScienceWorld/1.2.3/scienceworld/scienceworld.jar')
    .describe('Where the JAR of version 1.2.3 is downloaded from. Its hash is checked'),
  tasks: taskNames.default([]).describe('Tasks to use. Empty means all 30'),
  trainTasks: taskNames
    .default([])
    .describe('Tasks of the train and validation splits. Empty means the same as `tasks`'),
  simplifications: z
    .array(
      z.enum(['easy', 'teleportAction', 'openDoors', 'selfWateringFlowerPots', 'noElectricalAction', 'openContainers']),
    )
    .default([])
    .describe("The simulator's simplifications, which change what a score means. Paper: none"),
  testVariations: z.int().min(1).default(10).describe('Most variations of each task in a test split. Paper: 10'),
  maxMoves: z.int().min(1).default(100).describe('Simulator ticks after which an episode ends; `wait` takes about ten'),
  concurrency: z.int().min(1).max(64).default(4).describe('Episodes open at once, each in its own Java process'),
  heapMegabytes: z.int().min(128).max(16_384).default(512).describe('Largest heap of each Java process'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .default(180)
    .describe('A Java process that takes longer over one call is replaced'),
});
export type ScienceworldSettings = z.infer<typeof scienceworldSettings>;

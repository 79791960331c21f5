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
  gpuMemoryGigabytes: z
    .number()
    .positive()
    .optional()
    .describe("Memory that a run may use on a GPU. Left out: nine tenths of an NVIDIA GPU's, or else the machine's"),
});

const slurmName = (help: string): z.ZodOptional<z.ZodString> => z.string().min(1).max(200).optional().describe(help);

const cluster = z.strictObject({
  enabled: z.boolean().default(false).describe('Send runs to Slurm, whose nodes must see this workspace and this lab'),
  partition: slurmName("Slurm partition. Left out: the cluster's default"),
  account: slurmName('Account that the jobs are charged to'),
  qos: slurmName('Quality of service'),
  constraint: slurmName('Features that a node must have. One kind of processor keeps resumed results identical'),
  cores: z.int().min(1).max(999).default(8).describe('Cores of each job'),
  memoryGigabytes: z
    .number()
    .min(0)
    .optional()
    .describe('Memory of each job; 0 takes a whole node. Left out: estimated'),
  timeMinutes: z
    .int()
    .min(1)
    .max(525_600)
    .default(240)
    .describe('Time limit of each job, which then goes on in another'),
});

const benchmarks = z.strictObject({
  alfworldGames: z.string().min(1).optional().describe("Folder or zip of ALFWorld's games. ALFWORLD_DATA overrides it"),
  scienceworldJar: z.string().min(1).optional().describe("ScienceWorld's JAR or wheel. SCIENCEWORLD_JAR overrides it"),
});

export const preferencesSchema = z.strictObject({
  version: z.literal(1).default(1),
  scheduler: scheduler.prefault({}),
  cluster: cluster.prefault({}),
  benchmarks: benchmarks.prefault({}),
});
export type Preferences = z.infer<typeof preferencesSchema>;

import { z } from 'zod';
import type { Check } from '../benchmark.ts';
import type { Preferences } from '../preferences.ts';
import type { Settings } from '../settings.ts';
import { changesSchema, nothing, position, word, type Arguments } from './arguments.ts';

const secretSchema = z.enum(['hubToken', 'apiKey']);
export type Secret = z.infer<typeof secretSchema>;

const downloadableSchema = z.enum(['alfworld', 'scienceworld']);

export const discardableSchema = z.enum(['runs', 'datasets']);
export type Discardable = z.infer<typeof discardableSchema>;

export interface Discarded {
  kind: Discardable;
  /** A run's id, or a dataset's name. */
  name: string;
  /** Names it in the trash, where several may share a name. */
  ticket: string;
}

export interface Machine {
  workspace: string;
  preferences: Preferences;
  /** What the preferences come to here. */
  capacity: { cpuJobs: number; threads: number; memoryBytes: number };
  /** Looking a model up leaves it there with no weights. */
  models: { id: string; bytes: number; hasWeights: boolean }[];
  modelCache: string;
  /** Whether each is set. Their values never leave the lab's process. */
  secrets: Record<Secret, boolean>;
  trash: Discarded[];
  /** Files of the workspace that were found damaged, and kept aside. */
  damaged: string[];
}

/** What a call rejects with once its chore is cancelled. */
export const CANCELLED = 'It was cancelled.';

/** Work of the lab's own that takes a while, such as an import. It ends with the lab. */
export interface Chore {
  id: number;
  title: string;
  activity: string;
  done: number;
  total: number;
}

/** Every run needs the essentials. A GPU or a benchmark's data may be lacking. */
export interface Checks extends Record<'essentials' | 'gpus' | 'benchmarks', Check[]> {
  /** Whether there is an NVIDIA GPU, and no provider for it. */
  canInstallCuda: boolean;
}

export interface MachineApi {
  machine(): Promise<Machine>;
  /** What `multi2 doctor` finds. */
  checks(): Promise<Checks>;
  installCuda(): Promise<void>;
  changePreferences(changes: Settings): Promise<void>;
  /** An empty value forgets it. */
  setSecret(secret: Secret, value: string): Promise<void>;
  downloadModel(id: string): Promise<void>;
  deleteModel(id: string): Promise<void>;
  downloadBenchmark(name: z.infer<typeof downloadableSchema>): Promise<void>;
  /** Moves all of them to the trash, or none. */
  discard(kind: Discardable, names: string[]): Promise<Discarded[]>;
  restore(tickets: string[]): Promise<void>;
  emptyTrash(): Promise<void>;
  chores(): Promise<Chore[]>;
  cancelChore(id: number): Promise<void>;
}

export const machineArguments: Arguments<MachineApi> = {
  machine: nothing,
  checks: nothing,
  installCuda: nothing,
  changePreferences: z.tuple([changesSchema]),
  setSecret: z.tuple([secretSchema, z.string().max(4096)]),
  downloadModel: z.tuple([word]),
  deleteModel: z.tuple([word]),
  downloadBenchmark: z.tuple([downloadableSchema]),
  discard: z.tuple([discardableSchema, z.array(word)]),
  restore: z.tuple([z.array(word)]),
  emptyTrash: nothing,
  chores: nothing,
  cancelChore: z.tuple([position]),
};

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { experimentSchema, type Experiment } from '../contract/experiment.ts';
import { readJson, refuseNewer, writeJson } from './files.ts';

/** Covers every file of a run folder. */
const RUN_VERSION = 1;

const recordSchema = z.object({
  version: z.literal(RUN_VERSION),
  createdAt: z.iso.datetime(),
  /** Resumes and evaluations load this commit, wherever the model's main branch has gone since. */
  modelCommit: z.string().nullable(),
  /** Whether it takes over stages that other runs have done with the same inputs. */
  reuse: z.boolean(),
  experiment: experimentSchema,
});
type RunRecord = z.infer<typeof recordSchema>;

export const LOGS = ['metrics', 'rollouts', 'evaluations'] as const;
export type LogName = (typeof LOGS)[number];

/** Where each part of a run lies. Plain data, so that it can be sent to a runner. */
export interface RunFolder extends Record<LogName, string> {
  id: string;
  path: string;
  record: string;
  attempts: string;
  provenance: string;
  progress: string;
  rewind: string;
  checkpoint: string;
  adapters: string;
  work: string;
  log: string;
  tags: string;
  curves: string;
}

export function runFolderAt(path: string): RunFolder {
  // `join` would take most of the time of listing a thousand runs.
  const inside = path + sep;
  return {
    id: basename(path),
    path,
    record: inside + 'run.json',
    attempts: inside + 'attempts',
    provenance: inside + 'provenance.json',
    progress: inside + 'progress.json',
    metrics: inside + 'metrics.jsonl',
    rollouts: inside + 'rollouts.jsonl',
    evaluations: inside + 'evaluations.jsonl',
    rewind: inside + 'rewind.json',
    checkpoint: inside + 'checkpoint.bin',
    adapters: inside + 'adapters',
    work: inside + 'work',
    log: inside + 'run.log',
    tags: inside + 'tags.json',
    curves: inside + 'curves.json',
  };
}

export function createRunFolder(
  runsFolder: string,
  experiment: Experiment,
  modelCommit: string | null,
  reuse = false,
): RunFolder {
  mkdirSync(runsFolder, { recursive: true });
  const folder = runFolderAt(join(runsFolder, randomBytes(5).toString('hex')));
  mkdirSync(folder.path);
  const record: RunRecord = {
    version: RUN_VERSION,
    createdAt: new Date().toISOString(),
    modelCommit,
    reuse,
    experiment,
  };
  writeJson(folder.record, record);
  return folder;
}

export function listRunFolders(runsFolder: string): RunFolder[] {
  if (!existsSync(runsFolder)) return [];
  return readdirSync(runsFolder)
    .map((name) => runFolderAt(join(runsFolder, name)))
    .filter((folder) => existsSync(folder.record));
}

/** `id` is a plain word, or is only compared with the names that exist, so it cannot lead out of the workspace. */
export function findRunFolder(runsFolder: string, id: string): RunFolder {
  const exact = /^\w+$/.test(id) ? runFolderAt(join(runsFolder, id)) : undefined;
  if (exact && existsSync(exact.record)) return exact;
  const matches = listRunFolders(runsFolder).filter((folder) => id !== '' && folder.id.startsWith(id));
  const found = matches.length === 1 ? matches[0] : matches.find((folder) => folder.id === id);
  if (found) return found;
  throw new InputError(
    matches.length === 0
      ? `There is no run ${JSON.stringify(id)} in ${runsFolder}. \`multi2 runs\` lists them.`
      : `Several runs start with ${JSON.stringify(id)}: ${matches.map((folder) => folder.id).join(', ')}.`,
  );
}

export function readRunRecord(folder: RunFolder): RunRecord {
  const stored = readJson(folder.record);
  refuseNewer(stored, RUN_VERSION, folder.record);
  const parsed = recordSchema.safeParse(stored);
  if (!parsed.success) throw new InputError(`${folder.record} is damaged, so the run cannot be read.`);
  return parsed.data;
}

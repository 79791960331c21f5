import { existsSync, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import type { ModelShape } from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import { readBackboneConfig } from '../engine/config.ts';
import { readJsonFile } from '../engine/json-file.ts';
import { findHubFile, staysInside } from '../io/hub.ts';
import { kindOf } from '../io/paths.ts';
import { stampOf } from '../runs/files.ts';
import type { Workspace } from '../runs/workspace.ts';

const TOKENIZER = ['tokenizer.json', 'tokenizer_config.json'];
const WEIGHTS = 'model.safetensors';
const SHARD_INDEX = 'model.safetensors.index.json';
const shardIndexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

interface ModelRequest {
  /** A Hugging Face id, the absolute path of a folder, or `tiny`. */
  model: string;
  workspace: Workspace;
  /** Null for the newest. */
  commit: string | null;
  onProgress?(activity: string, done: number, total: number): void;
}

interface ModelFile {
  commit: string | null;
  missingBytes?: number;
  fetch(): Promise<string>;
}

interface LocatedModel {
  folder: string;
  commit: string | null;
  shape: ModelShape;
  tokenizerFiles: ModelFile[];
  /** The large files, which are known to exist and may be yet to download. */
  files: ModelFile[];
}

type FindFile = (file: string, commit: string | null) => Promise<ModelFile | undefined>;

function inFolder(folder: string): FindFile {
  if (kindOf(folder) !== 'folder') {
    throw new InputError(`There is no model folder ${folder}. A model is a folder, a Hugging Face id or \`tiny\`.`);
  }
  return (file) => {
    const path = join(folder, file);
    return Promise.resolve(existsSync(path) ? { commit: null, fetch: () => Promise.resolve(path) } : undefined);
  };
}

async function sourceOf({ model, workspace, onProgress }: ModelRequest): Promise<FindFile> {
  if (isAbsolute(model)) return inFolder(model);
  if (model === 'tiny') {
    const { writeTinyModel } = await import('../engine/tiny-model.ts');
    writeTinyModel(join(workspace.models, 'tiny'));
    return inFolder(join(workspace.models, 'tiny'));
  }
  return (file, commit) =>
    findHubFile({
      repo: model,
      kind: 'model',
      file,
      revision: commit ?? undefined,
      onProgress: (done, total) => onProgress?.(`Downloading ${file}`, done, total),
    });
}

function shardsOf(indexPath: string, model: string): string[] {
  const index = readJsonFile(indexPath, shardIndexSchema);
  const shards = [...new Set(Object.values(index.weight_map))];
  const stray = shards.find((shard) => !staysInside(shard));
  if (stray === undefined) return shards;
  throw new InputError(`The ${SHARD_INDEX} of ${model} names ${JSON.stringify(stray)}, which is outside the model.`);
}

/** Checks that the lab can run the model, and that all its files can be had, at the cost of its config alone. */
export async function locateModel(request: ModelRequest): Promise<LocatedModel> {
  const { model } = request;
  const find = await sourceOf(request);
  const need = async (file: string, commit: string | null): Promise<ModelFile> => {
    const found = await find(file, commit);
    if (!found)
      throw new InputError(
        `The model ${model} has no ${file}. The lab needs Transformers' files, with safetensors weights.`,
      );
    return found;
  };

  const config = await need('config.json', request.commit);
  const folder = dirname(await config.fetch());
  const shape = readBackboneConfig(folder, model);

  const { commit } = config;
  // An index that is on disk settles it, with no question to a hub that may be out of reach.
  const onDisk = existsSync(join(folder, SHARD_INDEX)) && !existsSync(join(folder, WEIGHTS));
  const index = onDisk || !(await find(WEIGHTS, commit)) ? await find(SHARD_INDEX, commit) : undefined;
  const weights = index ? shardsOf(await index.fetch(), model) : [WEIGHTS];
  const files: ModelFile[] = [];
  for (const file of [...TOKENIZER, ...weights]) files.push(await need(file, commit));
  const tokenizerFiles = files.slice(0, TOKENIZER.length);
  return { folder, commit, shape, tokenizerFiles, files };
}

/** Changes when a file of a model's folder does. */
export function modelStamp(folder?: string): string {
  return folder
    ? readdirSync(folder)
        .sort()
        .map((file) => `${file} ${stampOf(join(folder, file))}`)
        .join()
    : '';
}

/** The folder that holds the whole model. */
export async function prepareModel(request: ModelRequest): Promise<string> {
  return fetchModel(await locateModel(request));
}

export async function fetchModel({ folder, files }: LocatedModel): Promise<string> {
  for (const file of files) await file.fetch();
  return folder;
}

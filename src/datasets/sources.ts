import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { InputError } from '../contract/errors.ts';
import type { BenchmarkName } from '../contract/experiment.ts';
import { hubFile, isRepoId } from '../io/hub.ts';
import { listHubDataset } from './listing.ts';
import { EXECUTOR_FOLDER, PLANNER_FOLDER } from './paper.ts';
import { DATA_FILE, type ByteProgress } from './rows.ts';

export interface DataFile {
  /** As messages show it, with `/` between its parts. */
  name: string;
  /** Gives the path on disk, downloading the file if need be. */
  fetch: (onProgress: ByteProgress) => Promise<string>;
}

export interface Source {
  /** An absolute path, or an `hf://` address at one commit. */
  address: string;
  /** `executor` is the partner of a planner file in the paper's layout. */
  parts: { file: DataFile; executor?: DataFile }[];
  /** The benchmark that the files are named after. */
  benchmark?: BenchmarkName;
  notes: string[];
}

const HUB_ADDRESS = /^(hf:\/\/datasets\/)?([^/@]+\/[^/@]+)(?:@([^/]+))?(?:\/(.*?))?\/?$/;
const ROLE_FOLDER = new RegExp(`^(.*/)?(?:${PLANNER_FOLDER}|${EXECUTOR_FOLDER})(/[^/]*)?$`);
const HELD_OUT = /(^|[/_.-])(test|dev|val|valid|validation|eval)([/_.-]|$)/i;
const METADATA = /(^|\/)(\.|(dataset_infos?|dataset_dict|state)\.json$)/;
const NAMED_AFTER = { textcraft: /textcraft/i, alfworld: /alfworld/i, scienceworld: /sci(ence)?world/i };

/** Finds the data files of a file, a folder or a Hugging Face dataset. */
export async function findSource(source: string, benchmark?: BenchmarkName): Promise<Source> {
  const place = existsSync(source) ? await onDisk(source) : await onHub(source);
  const notes: string[] = [];
  let { names } = place;
  /** Looks only at the part of a name below what was asked for, and never leaves nothing. */
  const below = (name: string): string => name.slice(place.root.length);
  const leaveOut = (unwanted: (name: string) => boolean, reason: string): void => {
    const kept = names.filter((name) => !unwanted(below(name)));
    if (kept.length === 0) return;
    notes.push(...names.filter((name) => unwanted(below(name))).map((name) => `file left out, as ${reason}: ${name}`));
    names = kept;
  };

  names = names.filter((name) => name === place.root || !METADATA.test(below(name)));
  if (!names.some((name) => name === place.root || DATA_FILE.test(name))) {
    throw new InputError(`${source} holds no .json, .jsonl, .json.gz, .jsonl.gz or .parquet file.`);
  }
  leaveOut((name) => !DATA_FILE.test(name), 'it is not a data file');
  const named = (Object.keys(NAMED_AFTER) as (keyof typeof NAMED_AFTER)[]).filter((candidate) =>
    names.some((name) => NAMED_AFTER[candidate].test(below(name))),
  );
  const chosen = named.find((candidate) => candidate === benchmark);
  if (chosen) leaveOut((name) => !NAMED_AFTER[chosen].test(name), `it is not named after ${chosen}`);
  else if (named.length > 1) {
    throw new InputError(
      `${source} holds data of ${named.join(', ')}. Choose one with --benchmark, or name its file or folder.`,
    );
  }
  leaveOut((name) => HELD_OUT.test(name), 'it is named as test or validation data');

  const parts = new Map<string, Source['parts'][number]>();
  for (const name of names.sort()) {
    const [planner, executor] = [PLANNER_FOLDER, EXECUTOR_FOLDER].map((role) =>
      name.replace(ROLE_FOLDER, `$1${role}$2`),
    );
    const missing = [planner, executor].find((partner) => !place.has(partner));
    if (missing) throw new InputError(`${name} is half of the paper's layout, and ${missing} is missing.`);
    parts.set(planner, {
      file: place.file(planner),
      executor: planner === executor ? undefined : place.file(executor),
    });
  }
  return { address: place.address, parts: [...parts.values()], benchmark: named.at(0), notes };
}

interface Place {
  address: string;
  /** The name of what was asked for, with which each of `names` starts. */
  root: string;
  names: string[];
  has(name: string): boolean;
  file(name: string): DataFile;
}

async function onDisk(path: string): Promise<Place> {
  const slashed = (name: string): string => name.replaceAll(sep, '/');
  const isFile = (name: string): boolean => statSync(name, { throwIfNoEntry: false })?.isFile() ?? false;
  const root = slashed(resolve(path));
  const inside = statSync(path).isDirectory() ? await readdir(path, { recursive: true }) : [''];
  return {
    address: resolve(path),
    root,
    names: inside.map((name) => slashed(join(root, name))).filter(isFile),
    has: isFile,
    file: (name) => ({ name, fetch: () => Promise.resolve(name) }),
  };
}

async function onHub(source: string): Promise<Place> {
  const [, scheme, repo = '', revision = 'main', root = ''] = HUB_ADDRESS.exec(source) ?? [];
  // A mistyped path is not sent to the hub.
  const looksLikePath = !scheme && (DATA_FILE.test(repo) || existsSync(repo.split('/')[0]));
  if (!isRepoId(repo) || looksLikePath) {
    throw new InputError(
      `There is no file or folder ${source}. For a Hugging Face dataset, write hf://datasets/owner/name.`,
    );
  }
  const { commit, files } = await listHubDataset(repo, revision);
  const fetch = async (file: string, onProgress: ByteProgress): Promise<string> => {
    const path = await hubFile({ repo, kind: 'dataset', file, revision: commit, onProgress });
    if (path === undefined) throw new InputError(`The dataset ${repo} lists ${file}, but does not serve it.`);
    return path;
  };
  return {
    address: `hf://datasets/${repo}@${commit}${root && `/${root}`}`,
    root,
    names: files.filter((name) => root === '' || name === root || name.startsWith(`${root}/`)),
    has: (name) => files.includes(name),
    file: (name) => ({ name, fetch: (onProgress) => fetch(name, onProgress) }),
  };
}

import { createReadStream, createWriteStream, existsSync, renameSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { DATASET_VERSION, datasetManifestSchema, type Dataset, type DatasetManifest } from '../contract/dataset.ts';
import { episodeSchema, type Episode } from '../contract/episode.ts';
import { InputError, messageOf } from '../contract/errors.ts';
import { splitLines } from '../io/text.ts';
import { CATALOGUE_FILE, CatalogueWriter } from './catalogue.ts';

const MANIFEST = 'manifest.json';
const EPISODES = 'episodes.jsonl';
const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,98}[\p{L}\p{N}])?$/u;

export interface Destination {
  datasetsFolder: string;
  name: string;
  /** Whether a dataset of that name gives way, once the new one is whole. */
  replace?: boolean;
}

function folderOf(datasetsFolder: string, name: string): string {
  if (NAME.test(name)) return join(datasetsFolder, name);
  throw new InputError(
    `${JSON.stringify(name)} cannot name a dataset. Use up to 100 letters and digits, with ".", "_" or "-" between them.`,
  );
}

export async function datasetNames(datasetsFolder: string): Promise<string[]> {
  if (!existsSync(datasetsFolder)) return [];
  const names = await readdir(datasetsFolder);
  return names.filter((name) => NAME.test(name) && existsSync(join(datasetsFolder, name, MANIFEST))).sort();
}

/** A valid name like `wish`, numbered if a dataset has it and is not to be replaced. */
export function nameLike(wish: string, { datasetsFolder, replace }: Omit<Destination, 'name'>): string {
  const stem =
    wish
      .slice(0, 80)
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'dataset';
  let name = stem;
  for (let number = 2; !replace && existsSync(join(datasetsFolder, name)); number++) name = `${stem}-${number}`;
  return name;
}

export async function readDataset(datasetsFolder: string, name: string): Promise<Dataset> {
  const file = join(folderOf(datasetsFolder, name), MANIFEST);
  if (!existsSync(file)) {
    const names = await datasetNames(datasetsFolder);
    const advice = names.length > 0 ? `There are: ${names.join(', ')}.` : 'Add one with `multi2 data import`.';
    throw new InputError(`There is no dataset named ${name}. ${advice}`);
  }
  const text = await readFile(file, 'utf8');
  const { version } = parseStored(z.object({ version: z.int() }), text, file);
  if (version > DATASET_VERSION) {
    throw new InputError(`The dataset ${name} has format version ${version}. Update Multi² Lab to read it.`);
  }
  return { name, ...parseStored(datasetManifestSchema, text, file) };
}

/** `faults` say why the others cannot be read. */
export async function listDatasets(datasetsFolder: string): Promise<{ datasets: Dataset[]; faults: string[] }> {
  const [datasets, faults]: [Dataset[], string[]] = [[], []];
  for (const name of await datasetNames(datasetsFolder)) {
    try {
      datasets.push(await readDataset(datasetsFolder, name));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }
  return { datasets, faults };
}

export function episodesFile(datasetsFolder: string, { name }: Dataset): string {
  return join(folderOf(datasetsFolder, name), EPISODES);
}

export async function* readEpisodes(datasetsFolder: string, dataset: Dataset): AsyncGenerator<Episode> {
  for await (const { episode } of readLines(datasetsFolder, dataset)) yield episode;
}

export async function* readLines(
  datasetsFolder: string,
  dataset: Dataset,
): AsyncGenerator<{ episode: Episode; line: string }> {
  const file = episodesFile(datasetsFolder, dataset);
  if (!existsSync(file)) throw damaged(file, 'it is missing');
  const input = createReadStream(file, 'utf8');
  let count = 0;
  try {
    for await (const { text } of splitLines(input, file, Infinity))
      yield { episode: parseStored(episodeSchema, text, `${file}, line ${++count},`), line: text };
  } finally {
    input.destroy();
  }
  if (count !== dataset.episodes) throw damaged(file, `it holds ${count} of ${dataset.episodes} episodes`);
}

/** Stores `episodes` with the manifest that `describe` gives once they have all passed. */
export async function writeDataset(
  { datasetsFolder, name, replace }: Destination,
  episodes: AsyncIterable<Episode>,
  describe: () => Promise<Omit<DatasetManifest, 'version' | 'createdAt'>>,
): Promise<Dataset> {
  const destination = folderOf(datasetsFolder, name);
  if (existsSync(destination)) {
    if (!replace) throw new InputError(`A dataset named ${name} exists. Choose another --name, or pass --replace.`);
    // Only a dataset that this version can read is ever replaced.
    await readDataset(datasetsFolder, name);
  }
  await writeFolder(destination, replace ?? false, async (folder) => {
    const catalogue = new CatalogueWriter();
    const lines = async function* (): AsyncGenerator<string> {
      for await (const episode of episodes) {
        const line = `${JSON.stringify(episode)}\n`;
        catalogue.add(episode, Buffer.byteLength(line));
        yield line;
      }
    };
    await pipeline(lines, createWriteStream(join(folder, EPISODES), { highWaterMark: 1 << 20, flush: true }));
    await writeFile(join(folder, CATALOGUE_FILE), catalogue.bytes());
    const manifest = { version: DATASET_VERSION, createdAt: new Date().toISOString(), ...(await describe()) };
    await writeFile(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
  });
  return readDataset(datasetsFolder, name);
}

/** Fills a hidden folder beside `destination` and renames it, so that `destination` is whole or absent. */
export async function writeFolder(
  destination: string,
  replace: boolean,
  fill: (folder: string) => Promise<void>,
): Promise<void> {
  const scratch = await mkdir(dirname(destination), { recursive: true })
    .then(() => mkdtemp(join(dirname(destination), `.${basename(destination)}-`)))
    .catch((error: unknown) => {
      throw new InputError(`${destination} cannot be written: ${messageOf(error)}.`);
    });
  const [fresh, old] = [join(scratch, 'new'), join(scratch, 'old')];
  const cleanUp = (): void => {
    if (existsSync(old) && !existsSync(destination)) renameSync(old, destination);
    rmSync(scratch, { recursive: true, force: true });
  };
  process.once('exit', cleanUp);
  try {
    await mkdir(fresh);
    await fill(fresh);
    if (existsSync(destination)) {
      if (!replace) throw new InputError(`${destination} appeared meanwhile, and was left as it is.`);
      renameSync(destination, old);
    }
    renameSync(fresh, destination);
  } finally {
    process.off('exit', cleanUp);
    cleanUp();
  }
}

export function parseStored<Value>(schema: z.ZodType<Value>, text: string, place: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    throw damaged(place, error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
  }
}

function damaged(place: string, cause: string): InputError {
  return new InputError(`${place} is damaged: ${cause}. Delete the dataset's folder and import it again.`);
}

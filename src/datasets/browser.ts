import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { DatasetFilter, DatasetRow, Histogram } from '../contract/api/datasets.ts';
import type { Dataset } from '../contract/dataset.ts';
import { episodeSchema, type Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import { sizeOf } from '../io/paths.ts';
import { Catalogue, CATALOGUE_FILE, CatalogueWriter, type Column } from './catalogue.ts';
import { episodesFile, parseStored, readLines } from './store.ts';
import { isSolved } from './summary.ts';

const BINS = 20;
const SEARCH_EPISODES = 2000;

async function catalogueOf(datasetsFolder: string, dataset: Dataset): Promise<Catalogue> {
  const path = join(datasetsFolder, dataset.name, CATALOGUE_FILE);
  const stored = new Catalogue(existsSync(path) ? await readFile(path) : new Uint8Array());
  const bytes = sizeOf(episodesFile(datasetsFolder, dataset));
  if (stored.size === dataset.episodes && stored.at(stored.size - 1, 'end') === bytes) return stored;
  // It is not stored: a changed folder would make grids take the dataset for another.
  const writer = new CatalogueWriter();
  for await (const { episode, line } of readLines(datasetsFolder, dataset))
    writer.add(episode, Buffer.byteLength(line) + 1);
  return new Catalogue(writer.bytes());
}

/** Finds the words in a stored line, in any case, and not in the names of its fields. */
function patternFor(words: string): RegExp {
  const stored = JSON.stringify(words).slice(1, -1);
  return new RegExp(`${stored.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![a-z]*":)`, 'i');
}

/** Reads any part of a dataset, at a cost that does not grow with its size. Only a search reads it all. */
export class DatasetBrowser {
  private latest?: { key: string; indices: Promise<number[]> };

  private constructor(
    readonly dataset: Dataset,
    private readonly file: string,
    private readonly catalogue: Catalogue,
  ) {}

  static async open(datasetsFolder: string, dataset: Dataset): Promise<DatasetBrowser> {
    return new DatasetBrowser(
      dataset,
      episodesFile(datasetsFolder, dataset),
      await catalogueOf(datasetsFolder, dataset),
    );
  }

  async episode(index: number): Promise<Episode> {
    if (index >= this.catalogue.size) throw new InputError(`${this.dataset.name} has no episode ${index + 1}.`);
    return parseStored(episodeSchema, await this.read(index, index + 1), `${this.file}, line ${index + 1},`);
  }

  async rows(filter: DatasetFilter, start: number, count: number): Promise<{ total: number; rows: DatasetRow[] }> {
    const key = JSON.stringify(filter);
    if (this.latest?.key !== key) this.latest = { key, indices: this.select(filter, key) };
    const indices = await this.latest.indices;
    const rows = indices.slice(start, start + count).map(async (index): Promise<DatasetRow> => {
      const { taskId, task, score, segments } = await this.episode(index);
      const goal = task.trim().split('\n').at(-1)!.slice(0, 200);
      return { index, taskId, goal, score, subgoals: segments.length, steps: this.catalogue.at(index, 'steps') };
    });
    return { total: indices.length, rows: await Promise.all(rows) };
  }

  /** Scores are in points. */
  histogram(column: Column): Histogram {
    const values = this.catalogue
      .column(column)
      .map((value) => Math.max(0, column === 'score' ? Math.round(100 * value) : value));
    const most = values.reduce((a, b) => Math.max(a, b), column === 'score' ? 100 : 0);
    const width = column === 'score' ? 10 * Math.ceil(most / 100) : Math.ceil((most + 1) / BINS);
    const counts = Array<number>(Math.floor(most / width) + 1).fill(0);
    for (const value of values) counts[Math.floor(value / width)]++;
    return { width, counts };
  }

  private async select({ text: words, trait }: DatasetFilter, key: string): Promise<number[]> {
    const { catalogue } = this;
    const has = (index: number): boolean => {
      if (trait === 'refused') return catalogue.at(index, 'refused') > 0;
      return !trait || isSolved(catalogue.at(index, 'score')) === (trait === 'solved');
    };
    if (!words) return [...Array(catalogue.size).keys()].filter(has);
    const [pattern, found]: [RegExp, number[]] = [patternFor(words), []];
    for (let first = 0; first < catalogue.size; first += SEARCH_EPISODES) {
      const lines = (await this.read(first, Math.min(catalogue.size, first + SEARCH_EPISODES))).split('\n');
      if (this.latest?.key !== key) throw new InputError('A later search took the place of this one.');
      lines.forEach((line, offset) => pattern.test(line) && has(first + offset) && found.push(first + offset));
    }
    return found;
  }

  private read(first: number, end: number): Promise<string> {
    const bytes = { start: this.catalogue.at(first - 1, 'end'), end: this.catalogue.at(end - 1, 'end') - 1 };
    return text(createReadStream(this.file, { ...bytes, highWaterMark: 1 << 20 }));
  }
}

import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { appendFile, mkdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Dataset } from '../contract/dataset.ts';
import { InputError } from '../contract/errors.ts';
import { EXECUTOR_FOLDER, executorRow, PLANNER_FOLDER, plannerRow } from './paper.ts';
import { readEpisodes, writeFolder } from './store.ts';

const FILE = 'expert.json';
const SPILL_CHARACTERS = 1 << 20;

export interface Exported {
  files: string[];
  /** Steps and sub-goals that are known mistakes, which the layout cannot mark. */
  unmarkedMistakes: number;
}

/** Writes the planner and executor sets in the paper's layout, into a folder that is new or empty. */
export async function exportDataset(
  datasetsFolder: string,
  dataset: Dataset,
  destination: string,
  onProgress?: (done: number, total: number) => void,
): Promise<Exported> {
  await rmdir(destination).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT')
      throw new InputError(`${destination} is not a new or empty folder. Choose another --out.`);
  });

  let unmarkedMistakes = 0;
  await writeFolder(destination, false, async (folder) => {
    const planner = await columnWriter(join(folder, PLANNER_FOLDER));
    const executor = await columnWriter(join(folder, EXECUTOR_FOLDER));
    let done = 0;
    for await (const episode of readEpisodes(datasetsFolder, dataset)) {
      await planner.add(plannerRow(episode));
      for (const segment of episode.segments) {
        await executor.add(executorRow(segment));
        unmarkedMistakes += [segment, ...segment.steps].filter(({ mistake }) => mistake).length;
      }
      onProgress?.(++done, dataset.episodes);
    }
    await planner.finish();
    await executor.finish();
  });
  return { files: [PLANNER_FOLDER, EXECUTOR_FOLDER].map((role) => join(destination, role, FILE)), unmarkedMistakes };
}

interface ColumnWriter {
  add(row: Record<string, unknown>): Promise<void>;
  finish(): Promise<void>;
}

/** An object of parallel columns cannot be written row by row, so each column grows in a file of its own first. */
async function columnWriter(folder: string): Promise<ColumnWriter> {
  await mkdir(folder);
  const unwritten = new Map<string, string>();
  return {
    async add(row) {
      for (const [column, cell] of Object.entries(row)) {
        const text = `${unwritten.has(column) ? `${unwritten.get(column)},` : ''}\n${JSON.stringify(cell)}`;
        const spill = text.length > SPILL_CHARACTERS;
        if (spill) await appendFile(join(folder, column), text);
        unwritten.set(column, spill ? '' : text);
      }
    },
    finish: () =>
      pipeline(
        async function* () {
          let opener = '{';
          for (const [column, rest] of unwritten) {
            const spilled = join(folder, column);
            yield `${opener}"${column}": [`;
            if (existsSync(spilled)) yield* createReadStream(spilled);
            yield `${rest}\n]`;
            await rm(spilled, { force: true });
            opener = ',\n';
          }
          yield '}\n';
        },
        createWriteStream(join(folder, FILE)),
      ),
  };
}

import { basename } from 'node:path';
import { BENCHMARK_NAMES, type Dataset, type Rule } from '../contract/dataset.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { BenchmarkName } from '../contract/experiment.ts';
import { isChat, readChat } from './chat.ts';
import { defaultRule, isOwnEnvironment, recognise, toEpisode } from './conventions.ts';
import { isHistory, readHistory } from './history.ts';
import { EXECUTOR_FOLDER, isPaperRow, PLANNER_FOLDER, readPaper } from './paper.ts';
import type { Recording } from './recording.ts';
import { at, isRecord, readRows, type Row } from './rows.ts';
import { findSource, type DataFile, type Source } from './sources.ts';
import { writeDataset, type Destination } from './store.ts';
import { Tally, type TestTasks } from './summary.ts';

export interface ImportOptions extends Destination {
  /** A file, a folder or a Hugging Face dataset. */
  source: string;
  /** What to record as the source, where that is a copy. */
  origin?: string;
  benchmark?: BenchmarkName;
  rule?: Rule;
  testTasks: TestTasks;
  /** When given, a bad row is passed to it and left out. Otherwise the first one ends the import. */
  onBadRow?(message: string): void;
  onProgress?(activity: string, done: number, total: number): void;
}

export async function importDataset(options: ImportOptions): Promise<Dataset> {
  const source = await findSource(options.source, options.benchmark);
  const tally = new Tally();
  source.notes.forEach((note) => tally.notes.add(note));
  // The first episode settles what the options leave open.
  let { benchmark, rule } = options;
  let count = 0;

  const convert = (recording: Recording): Episode => {
    const seen = recognise(recording);
    if (seen && benchmark && seen !== benchmark && !isOwnEnvironment(benchmark)) {
      throw new InputError(`it is an episode of ${seen}, and the dataset is of ${benchmark}.`);
    }
    benchmark ??= seen ?? source.benchmark;
    if (!benchmark) {
      throw new InputError(`its benchmark cannot be told. Name it with --benchmark: ${BENCHMARK_NAMES.join(', ')}.`);
    }
    rule ??= defaultRule(recording, benchmark);
    const episode = toEpisode(recording, recording.id ?? `#${count + 1}`, benchmark, rule);
    tally.add(benchmark, episode, recording.id);
    recording.notes.forEach((note) => tally.notes.add(note));
    count++;
    return episode;
  };

  async function* episodes(): AsyncGenerator<Episode> {
    for await (const { place, read } of recordingsOf(source, options.onProgress)) {
      let episode: Episode;
      try {
        episode = at(place, () => convert(read()));
      } catch (error) {
        if (!(error instanceof InputError) || !options.onBadRow) throw error;
        options.onBadRow(error.message);
        tally.notes.add('bad rows left out');
        continue;
      }
      yield episode;
    }
    if (count === 0) throw new InputError(`${options.source} holds no episode that can be imported.`);
  }

  return writeDataset(options, episodes(), async () => ({
    benchmark: benchmark!,
    rule: rule!,
    source: options.origin ?? source.address,
    ...(await tally.summary(benchmark!, options.testTasks)),
  }));
}

async function* recordingsOf(source: Source, onProgress: ImportOptions['onProgress']): AsyncGenerator<Row<Recording>> {
  async function* rowsOf({ name, fetch }: DataFile): AsyncGenerator<Row> {
    const path = await fetch((done, total) => onProgress?.(`Downloading ${basename(name)}`, done, total));
    yield* readRows(path, name, (done, total) => onProgress?.(`Importing ${basename(name)}`, done, total));
  }
  for (const { file, executor } of source.parts) {
    if (executor) yield* readPaper(rowsOf(file), rowsOf(executor));
    else for await (const { place, read } of rowsOf(file)) yield { place, read: () => readRecording(read()) };
  }
}

function readRecording(row: unknown): Recording {
  if (isChat(row)) return readChat(row);
  if (isHistory(row)) return readHistory(row);
  if (isPaperRow(row)) {
    throw new InputError(
      `it has the paper's layout. Keep its two files under one name, in folders ${PLANNER_FOLDER} and ${EXECUTOR_FOLDER}.`,
    );
  }
  const found = isRecord(row)
    ? `it has the fields {${Object.keys(row).slice(0, 8).join(', ')}}`
    : 'it is not an object';
  throw new InputError(`${found}, and an episode needs conversations, messages or history.`);
}

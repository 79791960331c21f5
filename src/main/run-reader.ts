import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tagsSchema } from '../contract/api/runs.ts';
import { InputError } from '../contract/errors.ts';
import type { Provenance, Result, Run, RunSummary } from '../contract/run.ts';
import { departuresOf } from '../contract/settings.ts';
import { isOracle, stagesOf } from '../contract/stages.ts';
import { collapseOf } from '../reports/collapse.ts';
import { resultsOf } from '../reports/results.ts';
import { attemptStatus, readAttempts, runStatus } from '../runs/attempts.ts';
import { CurveIndex } from '../runs/curves.ts';
import { readJson, stampOf } from '../runs/files.ts';
import { findRunFolder, listRunFolders, readRunRecord, runFolderAt, type RunFolder } from '../runs/folder.ts';
import { EpisodeIndex, readEvaluations } from '../runs/logs.ts';
import { readStages } from '../runs/progress.ts';
import { listWork } from '../runs/shared-work.ts';

/** Reads one run as the Lab shows it, and keeps what is costly to read again. */
export class RunReader {
  readonly episodes: EpisodeIndex;
  readonly curves: CurveIndex;
  private table?: { stamp: string; results: Result[] };

  constructor(readonly folder: RunFolder) {
    this.episodes = new EpisodeIndex(folder);
    this.curves = new CurveIndex(folder);
  }

  run(): Run {
    const { summary, details } = this.read();
    return { ...summary, ...details() };
  }

  /** A run that cannot be read is listed as failed, with the reason, so that it does not hide the others. */
  summary(): { summary: RunSummary; readable: boolean } {
    try {
      return { summary: this.read().summary, readable: true };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const summary: RunSummary = {
        id: this.folder.id,
        name: '(unreadable)',
        state: 'failed',
        method: 'multi2',
        model: '',
        benchmark: 'module',
        seed: 0,
        createdAt: new Date(0).toISOString(),
        elapsedSeconds: 0,
        progress: null,
        results: [],
        error: { message: error.message, input: true },
        tags: [],
        settings: {},
      };
      return { summary, readable: false };
    }
  }

  private read(): { summary: RunSummary; details(): Omit<Run, keyof RunSummary> } {
    const { folder } = this;
    const { experiment, createdAt } = readRunRecord(folder);
    // The state comes first, so that a run which reads as finished has all its results.
    const { state, error } = runStatus(folder);
    const training = readAttempts(folder).filter(({ kind }) => kind === 'train');
    const stages = readStages(folder, ['setup', ...stagesOf(experiment)], state, training.at(-1)?.state === 'finished');
    const { name, description, ...settings } = departuresOf(experiment);
    return {
      summary: {
        id: folder.id,
        name: experiment.name,
        state,
        method: experiment.method,
        model: experiment.model,
        benchmark: experiment.benchmark.name,
        seed: experiment.seed,
        createdAt,
        elapsedSeconds: training.reduce((sum, attempt) => sum + attempt.elapsedSeconds, 0),
        progress: stages.find(({ status }) => status === 'active') ?? null,
        results: this.results().filter(({ stage }) => !isOracle(stage)),
        error,
        tags: tagsSchema.safeParse(readJson(folder.tags)).data ?? [],
        settings,
      },
      details: () => ({
        folder: folder.path,
        peakMemoryBytes: Math.max(0, ...training.map((attempt) => attempt.peakMemoryBytes)),
        provenance: (readJson(folder.provenance) as Provenance | undefined) ?? null,
        stages,
        oracles: this.results().filter(({ stage }) => isOracle(stage)),
        reused: listWork(folder)
          .flatMap(({ title, from }) => (from ? title : []))
          .sort(),
        experiment,
        collapse: collapseOf(this.curves.validation()),
        evaluationFault: state === 'finished' ? this.evaluationFault() : null,
      }),
    };
  }

  private evaluationFault(): string | null {
    const { state, error } = attemptStatus(this.folder);
    return state === 'finished' ? null : (error?.message ?? `It was ${state}.`);
  }

  private results(): Result[] {
    const stamp = stampOf(this.folder.evaluations);
    if (this.table?.stamp !== stamp) this.table = { stamp, results: resultsOf(readEvaluations(this.folder)) };
    return this.table.results;
  }
}

/** Those that were asked for last keep what they have read. */
const KEPT_READERS = 32;

export class RunReaders {
  private readonly kept = new Map<string, RunReader>();

  constructor(private readonly runsFolder: string) {}

  all(): RunReader[] {
    return listRunFolders(this.runsFolder).map((folder) => this.peek(folder));
  }

  existing(ids: string[]): RunReader[] {
    const folders = ids.filter((id) => /^[\w-]+$/.test(id)).map((id) => runFolderAt(join(this.runsFolder, id)));
    return folders.filter(({ record }) => existsSync(record)).map((folder) => this.peek(folder));
  }

  /** Refuses a run of a newer format before anything reads or changes it. */
  find(id: string): RunReader {
    const folder = findRunFolder(this.runsFolder, id);
    readRunRecord(folder);
    const reader = this.peek(folder);
    this.kept.delete(folder.id);
    this.kept.set(folder.id, reader);
    if (this.kept.size > KEPT_READERS) this.kept.delete([...this.kept.keys()][0]);
    return reader;
  }

  private peek(folder: RunFolder): RunReader {
    return this.kept.get(folder.id) ?? new RunReader(folder);
  }
}

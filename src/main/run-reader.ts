import { InputError } from '../contract/errors.ts';
import type { Provenance, Result, Run, RunSummary } from '../contract/run.ts';
import { isOracle, stagesOf } from '../contract/stages.ts';
import { resultsOf } from '../reports/results.ts';
import { readAttempts, runStatus } from '../runs/attempts.ts';
import { readJson, stampOf } from '../runs/files.ts';
import { readRunRecord, type RunFolder } from '../runs/folder.ts';
import { EpisodeIndex, readEvaluations } from '../runs/logs.ts';
import { readStages } from '../runs/progress.ts';
import { listWork } from '../runs/shared-work.ts';

/** Reads one run as the Lab shows it, and keeps what is costly to read again. */
export class RunReader {
  readonly episodes: EpisodeIndex;
  private table?: { stamp: string; results: Result[] };

  constructor(readonly folder: RunFolder) {
    this.episodes = new EpisodeIndex(folder);
  }

  run(): Run {
    const { summary, details } = this.read();
    return { ...summary, ...details };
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
        benchmark: '',
        seed: 0,
        createdAt: new Date(0).toISOString(),
        elapsedSeconds: 0,
        progress: null,
        results: [],
        error: { message: error.message, input: true },
      };
      return { summary, readable: false };
    }
  }

  private read(): { summary: RunSummary; details: Omit<Run, keyof RunSummary> } {
    const { folder } = this;
    const { experiment, createdAt } = readRunRecord(folder);
    // The state comes first, so that a run which reads as finished has all its results.
    const { state, error } = runStatus(folder);
    const training = readAttempts(folder).filter(({ kind }) => kind === 'train');
    const stages = readStages(folder, ['setup', ...stagesOf(experiment)], state, training.at(-1)?.state === 'finished');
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
      },
      details: {
        folder: folder.path,
        peakMemoryBytes: Math.max(0, ...training.map((attempt) => attempt.peakMemoryBytes)),
        provenance: (readJson(folder.provenance) as Provenance | undefined) ?? null,
        stages,
        oracles: this.results().filter(({ stage }) => isOracle(stage)),
        reused: listWork(folder)
          .flatMap(({ title, from }) => (from ? title : []))
          .sort(),
        experiment,
      },
    };
  }

  private results(): Result[] {
    const stamp = stampOf(this.folder.evaluations);
    if (this.table?.stamp !== stamp) this.table = { stamp, results: resultsOf(readEvaluations(this.folder)) };
    return this.table.results;
  }
}

import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { evaluationSchema, metricRowSchema, recordedRolloutSchema, type MetricRow } from '../contract/journal.ts';
import type { EpisodeSummary, RunEpisode } from '../contract/run.ts';
import { sizeOf } from '../io/paths.ts';
import { readJson, readLog, readRange, type LogLine } from './files.ts';
import type { RunFolder } from './folder.ts';

const LOG_TAIL_BYTES = 256 * 1024;

const storedEvaluationSchema = evaluationSchema.extend({ batch: z.int() });
const storedRolloutSchema = recordedRolloutSchema.extend({ batch: z.int() });
type StoredEvaluation = z.infer<typeof storedEvaluationSchema>;

/** Offsets into the logs hold for as long as this stays the same. */
export function rewindOf(folder: RunFolder): string {
  return String(readJson(folder.rewind));
}

export function readMetrics(folder: RunFolder): MetricRow[] {
  return readLog(folder.metrics, metricRowSchema).lines.map(({ row }) => row);
}

/** The newest evaluation of each stage, split and checkpoint. */
export function readEvaluations(folder: RunFolder): StoredEvaluation[] {
  const { lines } = readLog(folder.evaluations, storedEvaluationSchema);
  return [...new Map(lines.map(({ row }) => [`${row.stage} ${row.checkpoint} ${row.split}`, row])).values()];
}

export function readLogTail(folder: RunFolder): string {
  const start = Math.max(0, sizeOf(folder.log) - LOG_TAIL_BYTES);
  const text = readRange(folder.log, start).toString();
  return start === 0 ? text : text.slice(text.indexOf('\n') + 1);
}

function summarize({ row, start }: LogLine<z.infer<typeof storedRolloutSchema>>): EpisodeSummary {
  const steps = row.segments.flatMap((segment) => segment.steps);
  return {
    id: start,
    stage: row.stage,
    split: row.split,
    step: row.step,
    taskId: row.taskId,
    score: row.score,
    subgoals: row.segments.length,
    steps: steps.length,
    invalidSteps: steps.filter((step) => !step.valid).length,
    loopingSteps: steps.filter((step) => step.looping).length,
    tokens: row.usage.tokens,
  };
}

/** Parses each rollout of a run once, however often it is asked. An episode's id is its line's offset. */
export class EpisodeIndex {
  private rewind = '';
  private offset = 0;
  private entries: { summary: EpisodeSummary; batch: number; end: number }[] = [];

  constructor(private readonly folder: RunFolder) {}

  /** A repeated evaluation's episodes take the place of the earlier ones once it is complete. */
  list(): EpisodeSummary[] {
    this.catchUp();
    const evaluations = readEvaluations(this.folder);
    const newestBatch = new Map(this.entries.map(({ summary, batch }) => [`${summary.stage} ${summary.split}`, batch]));
    return this.entries.flatMap(({ summary, batch }) => {
      if (summary.step !== undefined) return [summary];
      const complete = evaluations.filter(({ stage, split }) => stage === summary.stage && split === summary.split);
      if (complete.length === 0) return batch === newestBatch.get(`${summary.stage} ${summary.split}`) ? [summary] : [];
      const own = complete.find((evaluation) => evaluation.batch === batch);
      return own ? [{ ...summary, checkpoint: own.checkpoint }] : [];
    });
  }

  get(id: number): RunEpisode {
    const summary = this.list().find((candidate) => candidate.id === id);
    const entry = this.entries.find((candidate) => candidate.summary.id === id);
    const rollout = entry && readLog(this.folder.rollouts, recordedRolloutSchema, id, entry.end).lines.at(0)?.row;
    if (!rollout) throw new InputError(`Run ${this.folder.id} has no episode ${id}.`);
    return { ...rollout, id, checkpoint: summary?.checkpoint };
  }

  private catchUp(): void {
    const rewind = rewindOf(this.folder);
    if (rewind !== this.rewind) [this.rewind, this.offset, this.entries] = [rewind, 0, []];
    const { lines, end } = readLog(this.folder.rollouts, storedRolloutSchema, this.offset);
    for (const line of lines) this.entries.push({ summary: summarize(line), batch: line.row.batch, end: line.end });
    this.offset = end;
  }
}

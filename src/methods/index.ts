import type { Split, Task } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import { isPrompted } from '../contract/methods.ts';
import { Checkpoints } from './checkpoints.ts';
import { evaluate, tasksOf, type EvaluationRequest } from './evaluation.ts';
import { promptedCandidate } from './prompting/index.ts';
import { Session, type Job } from './session.ts';
import { runTuned, tunedCandidate } from './tuned.ts';
import { Workbench } from './workbench.ts';

function openSession(job: Job, resumable: boolean): Session {
  const checkpoints = new Checkpoints(job.journal, resumable);
  return job.model.folder ? new Workbench(job, checkpoints) : new Session(job, checkpoints);
}

/** Runs what the journal's checkpoint has not yet done. */
export async function runMethod(job: Job, demonstrations: readonly Episode[]): Promise<void> {
  const { method, evaluation } = job.experiment;
  const session = openSession(job, true);
  const tests = new Map<Split, Task[]>();
  for (const split of evaluation.splits) tests.set(split, await tasksOf(session, split, evaluation.tasks));
  if (!isPrompted(method)) return runTuned(session as Workbench, demonstrations, tests);

  const candidate = promptedCandidate(session, demonstrations);
  for (const [split, tasks] of tests) {
    await evaluate(session, candidate, { stage: 'prompted', checkpoint: 'last', split, tasks });
  }
}

/** Evaluates a finished run's agent: from the adapters that it published, or with its worked examples. */
export async function evaluateFinished(
  job: Job,
  demonstrations: readonly Episode[],
  request: EvaluationRequest,
): Promise<void> {
  const session = openSession(job, false);
  const candidate = isPrompted(job.experiment.method)
    ? promptedCandidate(session, demonstrations)
    : await tunedCandidate(session as Workbench, request.stage, request.checkpoint);
  await evaluate(session, candidate, request);
}

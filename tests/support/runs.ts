import { experimentSchema } from '../../src/contract/experiment.ts';
import type { Evaluation, RecordedRollout } from '../../src/contract/journal.ts';
import { claimRun, readAttempt, writeAttempt, type Attempt } from '../../src/runs/attempts.ts';
import { createRunFolder, type RunFolder } from '../../src/runs/folder.ts';
import { FolderJournal } from '../../src/runs/journal.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { scratchFolder } from './scratch.ts';

export function newRun(home = scratchFolder()) {
  return createRunFolder(workspaceAt(home).runs, experimentSchema.parse({}), null);
}

/** An attempt whose runner is the test's own process. */
export function beginAttempt(folder: RunFolder, kind: Attempt['kind'] = 'train') {
  const number = claimRun(folder, kind, process.pid);
  const update = (fields: Partial<Attempt>) =>
    writeAttempt(folder, number, { ...readAttempt(folder, number)!, ...fields });
  update({ state: 'running' });
  return { journal: new FolderJournal(folder, number, kind), update };
}

export function evaluationOf(stage: Evaluation['stage'], scores: number[], more: Partial<Evaluation> = {}): Evaluation {
  return {
    stage,
    split: 'id',
    checkpoint: 'last',
    benchmarkVersion: '1',
    scores: scores.map((score, index) => ({ taskId: `task-${index}`, score })),
    progress: [],
    faults: [],
    tokens: 10,
    computedTokens: 5,
    invalidRate: 0,
    loopRate: 0,
    truncatedCalls: 0,
    ...more,
  };
}

export function rolloutOf(taskId: string, more: Partial<RecordedRollout> = {}): RecordedRollout {
  const steps = [true, false].map((valid) => ({ command: 'go', observation: 'Café ☕', score: 0, valid }));
  return {
    stage: 'online',
    split: 'id',
    taskId,
    task: 'A task',
    segments: [{ subgoal: 'A sub-goal', observation: '', steps }],
    score: 0,
    usage: { tokens: 10, computedTokens: 5, truncatedCalls: 0 },
    ...more,
  };
}

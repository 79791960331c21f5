import { InputError } from '../../src/contract/errors.ts';
import { experimentSchema, STAGES } from '../../src/contract/experiment.ts';
import { departuresOf } from '../../src/contract/settings.ts';
import type { Lab, LabChange } from '../../src/contract/lab.ts';
import type { Run, RunEpisode } from '../../src/contract/run.ts';

export const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

const step = { command: 'get 1 oak log', observation: 'Got 1 oak log', score: 0, valid: true };
const usage = { tokens: 1200, computedTokens: 300, truncatedCalls: 0 };
const EPISODES: RunEpisode[] = [
  {
    id: 0,
    stage: 'warmup',
    split: 'ood',
    taskId: 'stick',
    task: `Craft ${MARKUP}`,
    score: 0,
    usage,
    segments: [
      {
        plan: MARKUP,
        subgoal: MARKUP,
        observation: '',
        steps: [step, { ...step, command: MARKUP, observation: MARKUP, valid: false }, { ...step, looping: true }],
      },
    ],
  },
  { id: 1, stage: 'online', split: 'ood', taskId: 'bowl', task: 'Craft a bowl', score: 1, usage, segments: [] },
  { id: 2, stage: 'online', split: 'id', taskId: 'boat', task: 'Craft a boat', score: 0, usage, segments: [] },
];

/** A lab of one failed run, for what a real run cannot be made to show on demand. */
export function stubLab() {
  const listeners = new Set<(change: LabChange) => void>();
  const experiment = experimentSchema.parse({});
  const run: Run = {
    id: 'run-1',
    name: 'first',
    method: 'multi2',
    model: experiment.model,
    benchmark: 'textcraft',
    seed: 0,
    state: 'failed',
    createdAt: '2026-01-01T00:00:00Z',
    elapsedSeconds: 60,
    progress: null,
    results: [],
    error: { message: `The disk is full. ${MARKUP}`, input: false },
    folder: 'runs/run-1',
    experiment,
    stages: STAGES.map((stage) => ({ stage, status: 'pending', activity: '', done: 0, total: 0, secondsLeft: null })),
    oracles: [],
    reused: [],
    provenance: null,
    peakMemoryBytes: 0,
    tags: [],
    settings: departuresOf(experiment),
    collapse: null,
    evaluationFault: null,
  };
  const getRun = async (id: string) => {
    if (id !== run.id) throw new InputError(`There is no run ${id}.`);
    return run;
  };
  const none = { x: [], y: [] };
  const lab: Partial<Lab> = {
    presets: async () => [{ id: 'quickstart', description: '', experiment }],
    listRuns: async () => [run],
    summaries: async () => [run],
    chores: async () => [],
    start: () => Promise.reject(new InputError('The model is gated.')),
    getRun,
    stopRun: getRun,
    resumeRun: getRun,
    curves: async () => ({
      stages: [],
      stage: null,
      curves: {},
      bucket: 1,
      validation: { offline: none, online: none },
    }),
    listEpisodes: async () =>
      EPISODES.map(({ id, stage, split, taskId, score, segments }) => ({
        ...{ id, stage, split, taskId, score, subgoals: segments.length, tokens: usage.tokens },
        ...{ steps: 0, invalidSteps: 0, loopingSteps: 0 },
      })),
    getEpisode: async (_id, episodeId) => EPISODES[episodeId],
    log: async () => MARKUP,
    onChange: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => Promise.resolve(),
  };
  return { lab: lab as Lab, run, listeners };
}

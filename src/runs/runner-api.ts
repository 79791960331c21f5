// What the main process and a runner say to each other over their IPC channel.
import type { TokenRow } from '../contract/api/datasets.ts';
import type { Game, GameTurn } from '../contract/api/playground.ts';
import type { Split, Task } from '../contract/benchmark.ts';
import type { Device, ModelShape, Provider } from '../contract/compute.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { AgentStage, BenchmarkSettings, Experiment, TunedStage } from '../contract/experiment.ts';
import type { Evaluation, Progress, RecordedRollout } from '../contract/journal.ts';
import type { RunFolder } from './folder.ts';
import type { Workspace } from './workspace.ts';

export interface EvaluationRequest {
  stage: AgentStage;
  checkpoint: Evaluation['checkpoint'];
  /** A set with no tasks of its own is the benchmark's split of that name. */
  sets: { split: string; tasks?: Task[] }[];
  /** Most tasks from each set. */
  limit?: number;
}

export interface Job {
  workspace: Workspace;
  folder: RunFolder;
  attempt: number;
  /** Absent for training. */
  evaluation?: EvaluationRequest;
  /** The last stage of this job, if the attempt goes on in another. */
  until?: Progress['stage'];
  /** What the scheduler gave it. A job on a cluster finds its own. */
  room?: { device: Device; memoryBytes: number };
}

/** Slurm sends it ahead of a job's time limit. Node takes the customary SIGUSR1 to open its debugger. */
export const TIME_SIGNAL = 'SIGUSR2';

export interface ModelFacts {
  /** Null for a model that does not come from Hugging Face. */
  commit: string | null;
  shape: ModelShape;
  /** Any one of these would run it. */
  devices: Device[];
  /** Of the files that are not yet on disk. */
  downloadBytes: number;
}

/** A model, and where it is wanted. With no commit, the newest. */
export type ModelChoice = Pick<Experiment, 'model' | 'device'> & { commit?: string | null };

/** A provider's GPUs that passed their check, and what is wrong with the others. */
export interface Survey {
  devices: Device[];
  faults: string[];
  /** Whether `multi2 doctor --install-cuda` would help. */
  installable?: boolean;
}

export interface GameOrder {
  experiment: Experiment;
  task: Task;
  agent?: { folder: RunFolder; stage: TunedStage };
}

export interface RunnerApi {
  /** Resolves once the runner has the job, which then outlives the channel. */
  take(job: Job): void;
  /** Throws all that can be known against a model and a device without the weights. */
  checkModel(choice: ModelChoice, workspace: Workspace): Promise<ModelFacts>;
  fetchModel(model: string, workspace: Workspace): Promise<string>;
  tokenRows(experiment: Experiment, episode: Episode, workspace: Workspace): Promise<TokenRow[]>;
  advantages(folder: RunFolder, rollout: RecordedRollout, workspace: Workspace): Promise<number[]>;
  listTasks(settings: BenchmarkSettings, split: Split, workspace: Workspace): Promise<string[]>;
  openGame(order: GameOrder, workspace: Workspace): Promise<Game>;
  playTurn(gameId: string, turn: GameTurn): Promise<Game>;
  /** Gives the version of onnxruntime, once it has loaded. */
  checkRuntime(): Promise<string>;
  /** As `device: auto` judges them. */
  surveyGpus(provider: Exclude<Provider, 'cpu'>): Promise<Survey>;
  openScorer(
    choice: ModelChoice & Pick<Experiment, 'precision'>,
    adapterFolder: string | null,
    workspace: Workspace,
  ): Promise<void>;
  score(prompt: string, completion: string): Promise<{ tokens: number[]; logprobs: number[] }>;
}

export interface RunnerEvents {
  progress(activity: string, done: number, total: number): void;
}

interface Message {
  /** Where birpc puts a rejection. */
  e?: unknown;
}

/** Options for birpc. JSON alone would lose an error's message, and that it is an `InputError`. */
export const wire = {
  timeout: -1,
  serialize(message: Message): Message {
    const error = message.e;
    if (!(error instanceof Error)) return message;
    return { ...message, e: { message: error.message, stack: error.stack, input: error instanceof InputError } };
  },
  deserialize(message: Message): Message {
    if (!message.e) return message;
    const { input, ...fields } = message.e as { input?: boolean };
    return { ...message, e: Object.assign(input ? new InputError() : new Error(), fields) };
  },
};

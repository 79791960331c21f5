import { z } from 'zod';
import type { Episode, Move } from './episode.ts';

/** `id` and `ood` are the test splits: goals of a kind seen in training, and unseen ones. Tuning uses `validation`. */
export const splitSchema = z.enum(['train', 'validation', 'id', 'ood']);
export type Split = z.infer<typeof splitSchema>;

export interface Task {
  id: string;
  /** The task's whole definition, where the id alone does not give it: a TextCraft task text, a game file's content. */
  source?: string;
}

export interface Outcome {
  observation: string;
  /** The episode's score so far, where a full score is 1. Negative for a failure that ends the episode. */
  score: number;
  done: boolean;
  /** False when the environment refused the command. */
  valid: boolean;
}

/** One episode. A method that cannot answer because the simulator broke throws an `EnvironmentFault`. */
export interface Environment {
  /** What the planner is asked to do. */
  readonly task: string;
  /** The first observation. The executor reads it, so it never holds the task. May be empty. */
  readonly observation: string;
  step(command: string): Outcome | Promise<Outcome>;
  /**
   * Called as a sub-goal starts; the result is called as it ends, and tells from the environment's own state whether
   * it was met. An unparseable sub-goal is never met. Only rewards and diagnostics read this, never the agent.
   */
  judge?(subgoal: string): () => boolean;
  /** Help from code for the executor (see `Segment.hint`). A benchmark that gives any says so in its version. */
  hint?(subgoal: string): string;
  /** A key of the whole state, where there is one: a step that reaches a new state is progress, not a loop. */
  state?(): string;
  close?(): void | Promise<void>;
}

export interface DemonstrationOptions {
  seed: number;
  /** The chance that a step is preceded by a seeded mistake, which the expert then recovers from. */
  mistakeRate: number;
  /** The chance that the task itself is altered, so that it cannot be learnt by heart. */
  variedShare?: number;
}

export interface Check {
  name: string;
  ok: boolean;
  /** What was found or, when not ok, what to do. */
  detail: string;
}

export interface Benchmark {
  /** Changes whenever a score could change. A run records it. */
  readonly version: string;
  /** The most episodes that may be open at once, where they are costly. */
  readonly concurrency?: number;
  /** A split's tasks in a fixed, well-mixed order, so that any leading part of it is a fair sample. */
  tasks(split: Split): Promise<Task[]>;
  open(task: Task): Promise<Environment>;
  /** The expert's episode, cut into sub-goals. Absent where there is no expert. Never used under evaluation. */
  demonstrate?(task: Task, options: DemonstrationOptions): Promise<Episode>;
  /** The expert's moves for a written sub-goal, told each reply. None if it cannot read it. For diagnostics only. */
  follow?(subgoal: string, observation: string): Generator<Move, void, string>;
  close?(): void | Promise<void>;
}

/** What a benchmark gets from its host. */
export interface BenchmarkHost {
  /** A folder of the workspace for downloads and caches. It may not exist yet. */
  dataFolder: string;
  onProgress?(activity: string, done: number, total: number): void;
}

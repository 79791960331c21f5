import { z } from 'zod';
import { splitSchema, type Split } from '../benchmark.ts';
import type { Episode } from '../episode.ts';
import { tunedStageSchema } from '../experiment.ts';
import type { Settings } from '../settings.ts';
import { changesSchema, word, type Arguments } from './arguments.ts';

const setupSchema = z.strictObject({
  /** The benchmark's settings. With an agent, its run's hold. */
  changes: changesSchema,
  agent: z.strictObject({ runId: word, stage: tunedStageSchema }).optional(),
  task: z.strictObject({ id: z.string().min(1).max(1000), source: z.string().optional() }),
});
export type GameSetup = z.infer<typeof setupSchema>;

/** `agent` has the planner write a sub-goal if one is due, and otherwise the executor take a step. */
const turnSchema = z.strictObject({ kind: z.enum(['command', 'subgoal', 'agent']), text: z.string().max(10_000) });
export type GameTurn = z.infer<typeof turnSchema>;

/** Steps made by hand outside any sub-goal are in a segment whose sub-goal is empty. */
export interface Game extends Episode {
  id: string;
  observation: string;
  over: boolean;
  agent: 'none' | 'flat' | 'hierarchical';
}

/** Nothing that is played here is recorded. */
export interface PlaygroundApi {
  listTasks(changes: Settings, split: Split): Promise<string[]>;
  /** Ends the game before it. */
  openGame(setup: GameSetup): Promise<Game>;
  playTurn(gameId: string, turn: GameTurn): Promise<Game>;
}

export const playgroundArguments: Arguments<PlaygroundApi> = {
  listTasks: z.tuple([changesSchema, splitSchema]),
  openGame: z.tuple([setupSchema]),
  playTurn: z.tuple([word, turnSchema]),
};

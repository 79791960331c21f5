// What the screens ask about an episode that only a model can tell.
import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import type { TokenRow } from '../contract/api/datasets.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import type { RecordedRollout } from '../contract/journal.ts';
import { Tokenizer } from '../engine/tokenizer.ts';
import { Contexts } from '../methods/context.ts';
import type { CriticState } from '../methods/critic.ts';
import { plannerSegment, rewardSegments, type RewardedSegment } from '../methods/rewards.ts';
import type { RunFolder } from '../runs/folder.ts';
import { listWork, workStatePath } from '../runs/shared-work.ts';
import type { Workspace } from '../runs/workspace.ts';
import { latest } from '../io/latest.ts';
import { locateModel } from './prepare-model.ts';

const CRITIC = "executor's critic";

const tokenizerOf = latest(async (model: string, workspace: Workspace) => {
  const { folder, shape, tokenizerFiles } = await locateModel({ model, workspace, commit: null });
  for (const file of tokenizerFiles) await file.fetch();
  return { tokenizer: new Tokenizer(folder), window: shape.window };
});

/** The rows that training makes of an episode, from the renderer that training uses. */
export async function tokenRows(experiment: Experiment, episode: Episode, workspace: Workspace): Promise<TokenRow[]> {
  const { tokenizer, window } = await tokenizerOf(experiment.model, workspace);
  const contexts = new Contexts(tokenizer, experiment, window);
  const sequencesOf = (row: RewardedSegment): TokenRow['sequences'] => {
    const sequences: TokenRow['sequences'] = [];
    for (const [index, { prompt, output }] of contexts.turns(row).entries()) {
      const goesOn = sequences.at(-1)?.every(({ id }, place) => id === prompt[place]);
      if (!goesOn) sequences.push([]);
      const sequence = sequences.at(-1)!;
      const append = (ids: readonly number[], loss: boolean): void => {
        for (const id of ids) sequence.push({ id, text: tokenizer.decode([id]), loss });
      };
      append(prompt.slice(sequence.length), false);
      append(output, !row.steps[index].mistake);
    }
    return sequences;
  };
  return [plannerSegment(episode), ...rewardSegments(episode, experiment.reward)].map((row) => ({
    role: row.episode ? 'planner' : 'executor',
    subgoal: row.episode ? undefined : row.subgoal,
    rewards: row.rewards,
    sequences: sequencesOf(row),
  }));
}

/** As the stage left it, or else as an earlier one did. */
function criticAfter(folder: RunFolder, stage: string): CriticState {
  const titles = [CRITIC, 'offline', 'online'];
  const work = listWork(folder);
  for (const title of titles.slice(0, Math.max(0, titles.indexOf(stage)) + 1).reverse()) {
    const key = work.find((piece) => piece.title === title)?.key;
    const kept = new Map<string, CriticState>(key ? deserialize(readFileSync(workStatePath(folder, key))) : []);
    const critic = kept.get(`run/${CRITIC}`);
    if (critic) return critic;
  }
  throw new InputError("This run has no critic: it gets one as its executor's RL begins.");
}

export async function advantagesOf(
  folder: RunFolder,
  rollout: RecordedRollout,
  workspace: Workspace,
): Promise<number[]> {
  const { stage } = rollout;
  if (stage !== 'warmup' && stage !== 'offline' && stage !== 'online') {
    throw new InputError("Only a trained agent's own steps have a critic.");
  }
  const state = criticAfter(folder, stage);
  const { benchOf } = await import('./loaded.ts');
  const { Critic } = await import('../methods/critic.ts');
  const { readTransitions } = await import('../methods/transitions.ts');
  const bench = await benchOf(folder, workspace);
  const { critic, reward } = bench.experiment;
  const transitions = await readTransitions(
    bench,
    (await bench.agent(stage)).executor,
    rewardSegments(rollout, reward),
  );
  return new Critic(bench.backbone.config.width, critic).advantages(state, transitions);
}

// Which adapter plays each role, and the name of its PEFT folder after each stage.
import { ROLES, type Experiment, type Role, type TunedStage } from '../contract/experiment.ts';
import type { Evaluation } from '../contract/journal.ts';
import { stagesOf } from '../contract/stages.ts';
import type { Adapter } from '../engine/lora.ts';

/** With one adapter for all, both roles hold the same array. */
export type Agent = Record<Role, Adapter>;
export type Checkpoint = Evaluation['checkpoint'];
export type RlStage = 'offline' | 'online';

export function ownerOf({ roles }: Experiment, role: Role): string {
  return roles === 'separate' ? role : roles;
}

/** The roles that have a loss in a stage. An agent with no planner is all executor. */
export function learningRoles(experiment: Experiment, stage: RlStage): Role[] {
  if (!stagesOf(experiment).includes(stage)) return [];
  if (experiment.method === 'grpo') return ['executor'];
  const roles = experiment.roles === 'single' ? (['executor'] as const) : ROLES;
  return roles.filter((role) => experiment[stage][role] !== 'none');
}

export function adapterName(
  experiment: Experiment,
  role: Role,
  stage: Exclude<TunedStage, 'untrained'>,
  checkpoint: Checkpoint,
): string {
  const owner = ownerOf(experiment, role);
  if (stage === 'warmup') return owner === 'planner' ? owner : `${owner}-warmup`;
  if (learningRoles(experiment, stage).some((learning) => ownerOf(experiment, learning) === owner)) {
    return `${owner}-${stage}${checkpoint === 'best' ? '-best' : ''}`;
  }
  return adapterName(experiment, role, stage === 'online' ? 'offline' : 'warmup', experiment.evaluation.checkpoint);
}

/** What an RL stage publishes. */
export function adapterNames(experiment: Experiment, stage: RlStage): string[] {
  const names = learningRoles(experiment, stage).flatMap((role) =>
    (['last', 'best'] as const).map((checkpoint) => adapterName(experiment, role, stage, checkpoint)),
  );
  return [...new Set(names)];
}

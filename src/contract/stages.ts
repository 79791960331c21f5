import { ORACLES, type AgentStage, type Experiment, type Stage } from './experiment.ts';
import { isPrompted } from './methods.ts';

/** What a run goes through after its set-up. With one adapter, all of SFT is the warm-up. */
export function stagesOf({ method, roles }: Experiment): (Stage | 'prompted')[] {
  if (isPrompted(method)) return ['prompted'];
  if (method === 'grpo') return ['warmup', 'online'];
  return roles === 'separate' ? ['planner', 'warmup', 'offline', 'online'] : ['warmup', 'offline', 'online'];
}

/** Whatever a finished run can be evaluated as. */
export function agentsOf(experiment: Experiment): AgentStage[] {
  const trained = stagesOf(experiment).filter((stage) => stage !== 'planner');
  return isPrompted(experiment.method) ? trained : ['untrained', ...trained, ...ORACLES];
}

export function isOracle(stage: AgentStage): stage is (typeof ORACLES)[number] {
  return (ORACLES as readonly AgentStage[]).includes(stage);
}

/** The agent whose score stands for the run. */
export function finalStage({ method }: Experiment): AgentStage {
  return isPrompted(method) ? 'prompted' : 'online';
}

/** Only the RL stages validate, and so only they keep a best adapter beside the last. */
export function keepsBest(stage: AgentStage): boolean {
  return stage === 'offline' || stage === 'online';
}

// What an experiment will cost. docs/interface.md says how close this comes.
import type { BenchmarkName, Experiment } from '../contract/experiment.ts';
import { isPrompted } from '../contract/methods.ts';

/** Training tokens in a planner's episode and an executor's segment, and as many as take the time of one rollout. */
const TOKENS: Record<BenchmarkName, { episode: number; segment: number; rollout: number }> = {
  textcraft: { episode: 500, segment: 110, rollout: 380 },
  alfworld: { episode: 500, segment: 400, rollout: 1500 },
  scienceworld: { episode: 500, segment: 400, rollout: 1500 },
  agentgym: { episode: 500, segment: 400, rollout: 1500 },
  module: { episode: 500, segment: 400, rollout: 1500 },
};

/** An RL update also samples and reads its batch. A prompted agent has its worked examples in every context. */
const [RL_COST, PROMPTED_COST] = [3, 4];

/** In training tokens. Time is in proportion to this and to the model's parameters. */
export function workOf(experiment: Experiment): number {
  const { method, planner, warmup, critic, offline, online, grpo, evaluation, prompting } = experiment;
  const { episode, segment, rollout } = TOKENS[experiment.benchmark.name];
  const test = evaluation.splits.length * evaluation.tasks * rollout;
  if (isPrompted(method)) return test * PROMPTED_COST * (method === 'reflexion' ? prompting.trials / 2 : 1);

  const imitation =
    planner.updates * planner.batchSize * episode * (0.35 + 0.65 * planner.wholeShare) +
    warmup.updates * warmup.batchSize * segment;
  const rlSegments = offline.updates * offline.batchSize + online.rounds * online.updatesPerRound * online.batchSize;
  const perRound = method === 'grpo' ? grpo.groupSize * grpo.tasksPerRound : online.episodesPerRound;
  const validations = Math.ceil(offline.updates / offline.validateEvery) + online.rounds + 2;
  return (
    imitation +
    (RL_COST * rlSegments + critic.fitSegments / 2) * segment +
    (online.rounds * perRound + validations * evaluation.validationTasks) * rollout +
    (evaluation.stages.length + 2 * Number(evaluation.oracleSwap)) * test
  );
}

/** The runtime, copies of the weights in fp32, and activations with the key/value cache. */
export function memoryOf({ method }: Experiment, parameters: number): number {
  const copies = isPrompted(method) ? 2 : 4;
  return 0.4e9 + 4 * copies * parameters + Math.min(2.4e9, 18 * parameters);
}

// What an experiment will cost. docs/interface.md says how close this comes.
import type { Provider } from '../contract/compute.ts';
import type { BenchmarkName, Experiment } from '../contract/experiment.ts';
import { isPrompted } from '../contract/methods.ts';
import type { Run } from '../contract/run.ts';

/**
 * Training tokens in a planner's episode and an executor's segment, and as many as take the time of one rollout. They are
 * from the runs in docs/results.md, and a user's own environment is taken to be like ALFWorld.
 */
const HOUSEHOLD = { episode: 340, segment: 230, rollout: 500 };
const TOKENS: Record<BenchmarkName, typeof HOUSEHOLD> = {
  textcraft: { episode: 500, segment: 110, rollout: 380 },
  alfworld: HOUSEHOLD,
  scienceworld: { episode: 380, segment: 160, rollout: 570 },
  agentgym: HOUSEHOLD,
  module: HOUSEHOLD,
};

/** An RL update also samples and reads its batch. A prompted agent has its worked examples in every context. */
const [RL_COST, PROMPTED_COST] = [3, 4];

/** The same for cells of a grid that share their planner's SFT and their warm-up. */
export function imitationKey(experiment: Experiment): string | undefined {
  if (isPrompted(experiment.method)) return undefined;
  const { model, precision, benchmark, seed, roles, lora, data, agent, optimizer, planner, warmup } = experiment;
  return JSON.stringify([model, precision, benchmark, seed, roles, lora, data, agent, optimizer, planner, warmup]);
}

/** In training tokens. Time is in proportion to this and to the model's parameters. */
function workOf(experiment: Experiment, imitates = true): number {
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
    (imitates ? imitation : 0) +
    (RL_COST * rlSegments + critic.fitSegments / 2) * segment +
    (online.rounds * perRound + validations * evaluation.validationTasks) * rollout +
    (evaluation.stages.length + 2 * Number(evaluation.oracleSwap)) * test
  );
}

/** Weights times training tokens a second: on one core of a typical desktop processor, and a guess for a whole GPU. */
const TYPICAL_SPEEDS: Record<Provider, number> = { cpu: 135e6 * 130, webgpu: 5e11, cuda: 3e12 };
/** Cores past a few add less and less. */
const SCALING = 0.75;
const SETUP_SECONDS = 10;

/** `measured` are finished runs of the same model on the same device. Those on the same benchmark are the best guide. */
export function secondsOf(
  experiment: Experiment,
  { weights, threads, provider }: { weights: number; threads: number; provider: Provider },
  measured: Run[],
  imitates: boolean,
): number {
  const alike = measured.filter(({ benchmark }) => benchmark === experiment.benchmark.name);
  const runs = alike.length > 0 ? alike : measured;
  const total = (of: (run: Run) => number): number => runs.reduce((sum, run) => sum + of(run), 0);
  const power = (count: number): number => (provider === 'cpu' ? count ** SCALING : 1);
  const coreSeconds = total((run) => Math.max(0, run.elapsedSeconds - SETUP_SECONDS) * power(run.provenance!.threads));
  const pace =
    runs.length > 0 ? coreSeconds / total((run) => workOf(run.experiment)) : weights / TYPICAL_SPEEDS[provider];
  return SETUP_SECONDS + (workOf(experiment, imitates) * pace) / power(threads);
}

// The oracle swap: the Multi² loop with the expert speaking for one role. It diagnoses, and is never a score.
import type { Environment } from '../contract/benchmark.ts';
import type { Move } from '../contract/episode.ts';
import { EnvironmentFault } from '../contract/errors.ts';
import type { ORACLES } from '../contract/experiment.ts';
import type { Agent } from './adapters.ts';
import { playEpisode, voiceOf, type Reply, type Speak } from './agent.ts';
import { parseAction, parseSubgoal, writeAction } from './context.ts';
import { expertEpisode } from './diagnostics.ts';
import type { Player, Seat } from './rollouts.ts';
import type { Workbench } from './workbench.ts';

export type Oracle = (typeof ORACLES)[number];

type Swap = (bench: Workbench, seat: Seat, learnt: Speak) => Promise<{ environment: Environment; speak: Speak }>;

function written({ tokenizer }: Workbench, text: string): Reply {
  return { text, tokens: [...tokenizer.encode(text), tokenizer.eos], ended: true, computed: 0 };
}

const withStep = (environment: Environment, step: Environment['step']): Environment => ({
  task: environment.task,
  observation: environment.observation,
  judge: environment.judge?.bind(environment),
  hint: environment.hint?.bind(environment),
  state: environment.state?.bind(environment),
  step,
});

/** The sub-goals of the expert's own episode, in order. The episode ends when the executor finishes the last. */
const expertPlanner: Swap = async (bench, seat, learnt) => {
  const subgoals = (await expertEpisode(bench.benchmark, seat.task))?.segments.map(({ subgoal }) => subgoal);
  if (!subgoals) throw new EnvironmentFault(`The expert cannot play ${seat.task.id}.`);
  const environment = await seat.open();
  let [given, over] = [0, false];
  return {
    environment: withStep(environment, async (command) => {
      const outcome = await environment.step(command);
      return { ...outcome, done: outcome.done || over };
    }),
    async speak(role, prompt) {
      if (role === 'planner') return written(bench, subgoals[Math.min(given++, subgoals.length - 1)]);
      const reply = await learnt(role, prompt);
      over = given >= subgoals.length && reply.ended && parseAction(reply.text)?.finished === true;
      return reply;
    },
  };
};

/** The expert carries out what the learnt planner writes. A sub-goal that it cannot read costs one refused step. */
const expertExecutor: Swap = async (bench, seat, learnt) => {
  const environment = await seat.open();
  let { observation } = environment;
  let moves: Generator<Move, void, string> | undefined;
  return {
    environment: withStep(environment, async (command) => {
      const outcome = await environment.step(command);
      ({ observation } = outcome);
      return outcome;
    }),
    async speak(role, prompt) {
      if (role === 'executor') {
        return written(bench, writeAction(moves?.next(observation).value ?? { command: '', finished: true }));
      }
      const reply = await learnt(role, prompt);
      moves = bench.benchmark.follow?.(parseSubgoal(reply.text).subgoal, observation);
      return reply;
    },
  };
};

/** The swaps that this benchmark and this agent allow. */
export function oraclesOf({ benchmark, experiment }: Workbench): Oracle[] {
  if (experiment.roles === 'single' || !benchmark.demonstrate) return [];
  return benchmark.follow ? ['expertPlanner', 'expertExecutor'] : ['expertPlanner'];
}

export function oraclePlayer(bench: Workbench, agent: Agent, oracle: Oracle): Player {
  const swap = { expertPlanner, expertExecutor }[oracle];
  return {
    decoder: bench.decoder,
    async play(seat) {
      const { environment, speak } = await swap(bench, seat, voiceOf(bench, agent, seat));
      return playEpisode(environment, speak, bench.contexts, bench.experiment.agent);
    },
  };
}

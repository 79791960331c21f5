// Multi²: a planner trained by SFT, and an executor trained by SFT, then offline RL, then online RL. Its ablations and
// Glider are other settings of the same stages. docs/method.md lists where this departs from the paper.
import type { Split, Task } from '../contract/benchmark.ts';
import type { Episode } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { AgentStage, TunedStage } from '../contract/experiment.ts';
import { isOracle } from '../contract/stages.ts';
import type { Checkpoint } from './adapters.ts';
import { tunedPlayer } from './agent.ts';
import { Corpus } from './corpus.ts';
import { evaluate, tasksOf, type Candidate } from './evaluation.ts';
import { trainGrpo } from './grpo.ts';
import { trainOffline } from './offline.ts';
import { trainOnline } from './online.ts';
import { oraclePlayer, oraclesOf } from './oracle.ts';
import { Reinforcement } from './reinforcement.ts';
import { imitateDemonstrations } from './sft.ts';
import { Validation } from './validation.ts';
import type { Workbench } from './workbench.ts';

export async function tunedCandidate(bench: Workbench, stage: AgentStage, checkpoint: Checkpoint): Promise<Candidate> {
  const oracle = oraclesOf(bench).find((name) => name === stage);
  if (!oracle && (isOracle(stage) || stage === 'prompted')) {
    throw new InputError(`This run has no ${stage} agent.`);
  }
  const agent = await bench.agent(oracle ? 'online' : (stage as TunedStage), checkpoint);
  return { player: oracle ? oraclePlayer(bench, agent, oracle) : tunedPlayer(bench, agent), inputs: agent };
}

export async function runTuned(
  bench: Workbench,
  demonstrations: readonly Episode[],
  tests: Map<Split, Task[]>,
): Promise<void> {
  const { method, evaluation } = bench.experiment;
  const { stages, checkpoint } = evaluation;
  // All that the run will need is asked for now, so that nothing is found missing after hours of training.
  const training = await tasksOf(bench, 'train');
  const validation = new Validation(bench, await tasksOf(bench, 'validation', evaluation.validationTasks));
  const corpus = new Corpus(bench, demonstrations);

  const test = async (stage: AgentStage): Promise<void> => {
    await bench.trainer.release();
    const candidate = await tunedCandidate(bench, stage, checkpoint);
    for (const [split, tasks] of tests) await evaluate(bench, candidate, { stage, checkpoint, split, tasks });
  };

  if (stages.includes('untrained')) await test('untrained');
  await imitateDemonstrations(bench, corpus);
  if (stages.includes('warmup')) await test('warmup');
  if (method === 'grpo') await trainGrpo(bench, validation, training);
  else {
    const rl = await Reinforcement.prepare(bench, corpus, validation, training);
    await trainOffline(rl);
    if (stages.includes('offline')) await test('offline');
    await trainOnline(rl, training);
  }
  if (stages.includes('online')) await test('online');
  for (const oracle of evaluation.oracleSwap ? oraclesOf(bench) : []) await test(oracle);
}

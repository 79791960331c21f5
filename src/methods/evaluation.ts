import type { Task } from '../contract/benchmark.ts';
import { InputError } from '../contract/errors.ts';
import type { AgentStage } from '../contract/experiment.ts';
import type { Evaluation } from '../contract/journal.ts';
import type { Adapter } from '../engine/lora.ts';
import type { Role } from './agent.ts';
import { mean, sum } from './numbers.ts';
import { measure, rollOut } from './rollouts.ts';
import type { Workbench } from './workbench.ts';

export type Checkpoint = Evaluation['checkpoint'];

export interface EvaluationRequest {
  stage: AgentStage;
  checkpoint: Checkpoint;
  split: string;
  tasks: readonly Task[];
}

/** The warm-up does not validate, so it has only a last adapter. */
const available = (stage: AgentStage, checkpoint: Checkpoint): Checkpoint =>
  stage === 'offline' || stage === 'online' ? checkpoint : 'last';

export function executorName(stage: AgentStage, checkpoint: Checkpoint): string {
  return available(stage, checkpoint) === 'best' ? `executor-${stage}-best` : `executor-${stage}`;
}

async function agentOf(bench: Workbench, stage: AgentStage, checkpoint: Checkpoint): Promise<Record<Role, Adapter>> {
  if (stage !== 'untrained') {
    return {
      planner: await bench.published('planner'),
      executor: await bench.published(executorName(stage, checkpoint)),
    };
  }
  const nothing = new Float32Array(bench.backbone.layout.size);
  return { planner: nothing, executor: nothing };
}

/** Strict pass@1: one rollout of each task. */
export async function evaluate(
  bench: Workbench,
  { stage, checkpoint, split, tasks }: EvaluationRequest,
): Promise<void> {
  if (tasks.length === 0) throw new InputError(`There is no task to evaluate on in ${split}.`);
  const scope = `evaluate ${stage} on ${split}`;
  await bench.checkpoints.once(scope, async () => {
    const agent = await agentOf(bench, stage, checkpoint);
    const activity = `Evaluating on ${split}`;
    const { rollouts, faults } = await rollOut(bench, {
      scope,
      agent,
      tasks,
      draw: 0,
      label: { stage, split },
      activity,
    });
    const { invalidRate, loopRate } = measure(rollouts);
    bench.journal.evaluation({
      stage,
      split,
      checkpoint: available(stage, checkpoint),
      benchmarkVersion: bench.benchmark.version,
      scores: rollouts.map(({ taskId, score }) => ({ taskId, score })),
      faults,
      tokens: mean(rollouts.map(({ usage }) => usage.tokens)),
      computedTokens: mean(rollouts.map(({ usage }) => usage.computedTokens)),
      invalidRate,
      loopRate,
      truncatedCalls: sum(rollouts.map(({ usage }) => usage.truncatedCalls)),
    });
  });
}

import type { Split, Task } from '../contract/benchmark.ts';
import { InputError } from '../contract/errors.ts';
import type { AgentStage } from '../contract/experiment.ts';
import type { Progress, Score } from '../contract/journal.ts';
import { isOracle, keepsBest } from '../contract/stages.ts';
import type { Checkpoint } from './adapters.ts';
import { blameFor, expertSteps, progressByStep } from './diagnostics.ts';
import { mean, sum } from './numbers.ts';
import { measure, rollOut, stepsOf, type Player } from './rollouts.ts';
import type { Session } from './session.ts';

export interface EvaluationRequest {
  stage: AgentStage;
  checkpoint: Checkpoint;
  split: string;
  tasks: readonly Task[];
  /** The ids of the tasks whose goals training could meet, where the split does not say. */
  seen?: ReadonlySet<string>;
}

/** An agent, and all that its play depends on. */
export interface Candidate {
  player: Player;
  inputs: unknown;
}

export async function tasksOf({ benchmark }: Session, split: Split, limit = Infinity): Promise<Task[]> {
  const tasks = await benchmark.tasks(split);
  if (tasks.length === 0) throw new InputError(`The benchmark has no task in its ${split} split.`);
  return tasks.slice(0, limit);
}

function progressStage(stage: AgentStage): Progress['stage'] {
  if (stage === 'untrained') return 'setup';
  return isOracle(stage) ? 'online' : stage;
}

/** One rollout of each task. The expert is asked only once all are played, to diagnose them. */
export function evaluate(session: Session, { player, inputs }: Candidate, request: EvaluationRequest): Promise<void> {
  const { benchmark, journal, experiment } = session;
  const { stage, split, tasks, seen } = request;
  if (tasks.length === 0) throw new InputError(`There is no task to evaluate on in ${split}.`);
  const checkpoint = keepsBest(stage) ? request.checkpoint : 'last';
  const scope = `evaluate ${stage} on ${split}`;
  return session.shared(scope, { inputs: [inputs, checkpoint, tasks] }, async () => {
    const progress = {
      stage: progressStage(stage),
      activity: `${isOracle(stage) ? 'Swapping in the expert' : 'Evaluating'} on ${split}`,
    };
    const { rollouts, faults } = await rollOut(session, {
      scope,
      player,
      tasks,
      draw: 0,
      label: { stage, split },
      progress,
    });

    const byId = new Map(tasks.map((task) => [task.id, task]));
    const followsSubgoals = stage !== 'prompted' && experiment.roles !== 'single';
    const scores: Score[] = [];
    for (const rollout of rollouts) {
      const { taskId, score } = rollout;
      const task = byId.get(taskId) as Task;
      const blame = followsSubgoals ? await blameFor(benchmark, task, rollout, experiment.agent) : undefined;
      const steps = stepsOf(rollout);
      scores.push({
        taskId,
        score,
        expertSteps: await expertSteps(benchmark, task),
        blame,
        steps: steps.length,
        invalidSteps: steps.filter(({ valid }) => !valid).length,
        loopingSteps: steps.filter(({ looping }) => looping).length,
        seen: seen?.has(taskId),
      });
      session.checkpoints.pause();
    }
    const { invalidRate, loopRate } = measure(rollouts);
    journal.evaluation({
      stage,
      split,
      checkpoint,
      benchmarkVersion: benchmark.version,
      scores,
      progress: progressByStep(rollouts),
      faults,
      tokens: mean(rollouts.map(({ usage }) => usage.tokens)),
      computedTokens: mean(rollouts.map(({ usage }) => usage.computedTokens)),
      invalidRate,
      loopRate,
      truncatedCalls: sum(rollouts.map(({ usage }) => usage.truncatedCalls)),
    });
  });
}

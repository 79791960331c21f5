// Two agents' evaluations, joined on the task.
import type { EpisodeSummary, Result, RunSummary } from '../../../contract/run.ts';
import { STAGE_TITLES } from '../../../reports/format.ts';
import { outcomeOf } from './outcome.ts';

export interface Agent extends Pick<Result, 'stage' | 'checkpoint'> {
  key: string;
  title: string;
}

export type Pair = [a: EpisodeSummary, b: EpisodeSummary];

export const VERDICTS = { a: 'Only A solved', b: 'Only B solved', both: 'Both', neither: 'Neither' } as const;
export type Verdict = keyof typeof VERDICTS;

export function evaluatedAgents({ results }: RunSummary): Agent[] {
  const agents = results.map(({ stage, checkpoint }): Agent => {
    const title = STAGE_TITLES[stage] + (checkpoint === 'best' ? ' (best)' : '');
    return { stage, checkpoint, key: `${stage}-${checkpoint}`, title };
  });
  return [...new Map(agents.map((agent) => [agent.key, agent])).values()];
}

export function playedBy({ stage, checkpoint }: Agent, episodes: EpisodeSummary[]): EpisodeSummary[] {
  return episodes.filter((episode) => episode.stage === stage && episode.checkpoint === checkpoint);
}

export function pairUp(first: EpisodeSummary[], second: EpisodeSummary[]): Pair[] {
  const keyOf = ({ split, taskId }: EpisodeSummary): string => JSON.stringify([split, taskId]);
  const partners = new Map(second.map((episode) => [keyOf(episode), episode]));
  const pairs = first.flatMap((episode): Pair[] =>
    partners.has(keyOf(episode)) ? [[episode, partners.get(keyOf(episode))!]] : [],
  );
  return pairs.sort(([a], [b]) => keyOf(a).localeCompare(keyOf(b)));
}

export function verdictOf(pair: Pair): Verdict {
  const [a, b] = pair.map((episode) => outcomeOf(episode) === 'solved');
  return a === b ? (a ? 'both' : 'neither') : a ? 'a' : 'b';
}

import type { Episode } from '../../contract/episode.ts';
import { InputError } from '../../contract/errors.ts';
import type { Candidate } from '../evaluation.ts';
import { stepsOf } from '../rollouts.ts';
import type { Session } from '../session.ts';
import { Workbench } from '../workbench.ts';
import { playAdapt } from './adapt.ts';
import { Chat, localModel } from './chat.ts';
import { remoteModel } from './endpoint.ts';
import { playReact } from './react.ts';
import { playReflexion } from './reflexion.ts';

/** Worked examples are chosen among this many demonstrations, so no more need be generated. */
export const EXAMPLE_POOL = 20;

/** The shortest that win and take several sub-goals, since every call pays for them. */
function chooseExamples(demonstrations: readonly Episode[], count: number): Episode[] {
  const won = demonstrations.filter(({ score }) => score >= 1).slice(0, EXAMPLE_POOL);
  if (won.length < count)
    throw new InputError(`The prompt needs ${count} winning demonstrations, and there are ${won.length}.`);
  const isTrivial = ({ segments }: Episode): number => Number(segments.length < 3);
  const size = (episode: Episode): number =>
    stepsOf(episode).reduce(
      (length, { command, observation }) => length + command.length + observation.length,
      episode.task.length,
    );
  return won.sort((a, b) => isTrivial(a) - isTrivial(b) || size(a) - size(b)).slice(0, count);
}

export function promptedCandidate(session: Session, demonstrations: readonly Episode[]): Candidate {
  const { experiment, checkpoints } = session;
  const { method, prompting, endpoint } = experiment;
  const loop = method === 'adapt' ? playAdapt : method === 'reflexion' ? playReflexion : playReact;
  const examples = chooseExamples(demonstrations, prompting.demonstrations);
  const isLocal = session instanceof Workbench;
  const complete = isLocal ? localModel(session) : remoteModel(experiment, () => checkpoints.pause());
  return {
    inputs: [method, prompting, endpoint.url, examples],
    player: {
      ...(isLocal ? { decoder: session.decoder } : { concurrency: endpoint.concurrency }),
      async play(seat) {
        const chat = new Chat(complete, seat);
        return { ...(await loop({ seat, chat, examples, experiment })), usage: chat.counter.usage };
      },
    },
  };
}

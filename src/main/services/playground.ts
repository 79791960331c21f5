import type { PlaygroundApi } from '../../contract/api/playground.ts';
import { InputError } from '../../contract/errors.ts';
import { isPrompted } from '../../contract/methods.ts';
import { refuseExample } from '../example.ts';
import { resolveExperiment } from '../settings.ts';
import type { Parts, Service } from './service.ts';

export function playgroundService({
  workspace,
  readers,
  consultants: { light, heavy },
}: Parts): Service<PlaygroundApi> {
  return {
    listTasks(changes, split) {
      const { benchmark } = resolveExperiment({}, Object.entries(changes));
      return light.ask((runner) => runner.listTasks(benchmark, split, workspace));
    },

    openGame({ changes, agent, task }) {
      if (!agent) {
        const experiment = resolveExperiment({}, Object.entries(changes));
        return heavy.ask((runner) => runner.openGame({ experiment, task }, workspace));
      }
      const reader = readers.find(agent.runId);
      const [{ experiment }, { folder }] = [reader.run(), reader];
      refuseExample(folder.id);
      if (isPrompted(experiment.method)) throw new InputError('A prompt method has no trained agent to step through.');
      return heavy.ask(
        (runner) => runner.openGame({ experiment, task, agent: { folder, stage: agent.stage } }, workspace),
        folder.id,
      );
    },

    playTurn: (gameId, turn) => heavy.ask((runner) => runner.playTurn(gameId, turn)),
  };
}

import { utimesSync } from 'node:fs';
import type { RunsApi } from '../../contract/api/runs.ts';
import { InputError } from '../../contract/errors.ts';
import { isLive } from '../../contract/run.ts';
import { runStatus } from '../../runs/attempts.ts';
import { writeJson } from '../../runs/files.ts';
import { readLogTail } from '../../runs/logs.ts';
import { evaluationRequestOf } from '../evaluations.ts';
import { refuseExample } from '../example.ts';
import type { Parts, Service } from './service.ts';

export function runsService({
  workspace,
  library,
  readers,
  scheduler,
  dispatcher,
  consultants,
}: Parts): Service<RunsApi> {
  return {
    listRuns: () => library.summaries(readers.all()),
    summaries: (ids) => readers.existing(ids).map((reader) => reader.summary().summary),
    getRun: (id) => readers.find(id).run(),
    curves: (id, view) => readers.find(id).curves.view(view),
    log: (id) => readLogTail(readers.find(id).folder),
    queue: () => scheduler.list(),
    moveInQueue: (id, place) => scheduler.move(readers.find(id).folder.id, place),
    getEpisode: (id, episodeId) => readers.find(id).episodes.get(episodeId),

    listEpisodes: (id, { stage, split, last = Infinity }) =>
      readers
        .find(id)
        .episodes.list()
        .filter((episode) => episode.stage === (stage ?? episode.stage) && episode.split === (split ?? episode.split))
        .slice(-last),

    advantages(id, episodeId) {
      const { folder, episodes } = readers.find(id);
      refuseExample(folder.id);
      const episode = episodes.get(episodeId);
      return consultants.heavy.ask((runner) => runner.advantages(folder, episode, workspace), folder.id);
    },

    tagRun(id, tags) {
      writeJson(readers.find(id).folder.tags, [...new Set(tags)]);
      // Has every open lab look at its runs now.
      utimesSync(workspace.runs, new Date(), new Date());
    },

    async stopRun(id) {
      const reader = readers.find(id);
      await dispatcher.stop([reader.folder]);
      return reader.run();
    },

    async resumeRun(id) {
      const reader = readers.find(id);
      if (runStatus(reader.folder).state !== 'finished') await dispatcher.resume(reader.folder);
      return reader.run();
    },

    async evaluateRun(id, choice) {
      const reader = readers.find(id);
      const { state, experiment } = reader.run();
      const request = await evaluationRequestOf(choice, experiment);
      // A resume would rewind the logs, and the evaluation with them.
      if (state !== 'finished') {
        const remedy = isLive(state) ? 'Wait for it' : `Run \`multi2 resume ${reader.folder.id}\` first`;
        throw new InputError(
          `Run ${reader.folder.id} is ${state}, and only a finished run can be evaluated. ${remedy}.`,
        );
      }
      await dispatcher.resume(reader.folder, request);
      return request.sets.map(({ split }) => ({ stage: request.stage, checkpoint: request.checkpoint, split }));
    },
  };
}

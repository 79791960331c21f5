// The runner process. It either takes one job, which it sees through alone, or answers questions about a model.
import { createBirpc } from 'birpc';
import { wire, type RunnerApi, type RunnerEvents } from '../runs/runner-api.ts';

let working = false;
let scorer: RunnerApi['score'] | undefined;

const onProgress: RunnerEvents['progress'] = (...report) => void main.progress.asEvent(...report);

const api: RunnerApi = {
  take(job) {
    working = true;
    void import('./supervise.ts').then(({ supervise }) => supervise(job)).then(() => process.exit());
  },

  async checkModel({ model, device, commit: pinned = null }, workspace) {
    const { locateModel } = await import('./prepare-model.ts');
    const { devicesFor } = await import('./devices.ts');
    const { commit, shape, files } = await locateModel({ model, workspace, commit: pinned });
    const downloadBytes = files.reduce((sum, { missingBytes = 0 }) => sum + missingBytes, 0);
    return { commit, shape, downloadBytes, devices: await devicesFor(device, shape) };
  },

  surveyGpus: async (provider) => (await import('./devices.ts')).survey(provider, true),

  async fetchModel(model, workspace) {
    const { prepareModel } = await import('./prepare-model.ts');
    return prepareModel({ model, workspace, commit: null, onProgress });
  },

  tokenRows: async (...args) => (await import('./inspection.ts')).tokenRows(...args),
  advantages: async (...args) => (await import('./inspection.ts')).advantagesOf(...args),
  listTasks: async (...args) => (await import('./playground.ts')).listTasks(...args),
  openGame: async (...args) => (await import('./playground.ts')).openGame(...args),
  playTurn: async (...args) => (await import('./playground.ts')).playTurn(...args),

  async checkRuntime() {
    const { env } = await import('onnxruntime-node');
    return env.versions.node ?? env.versions.common;
  },

  async openScorer(choice, adapterFolder, workspace) {
    const { openScorer } = await import('../engine/logprobs.ts');
    const { planToRead } = await import('./plans.ts');
    const { fetchModel, locateModel } = await import('./prepare-model.ts');
    const { devicesFor } = await import('./devices.ts');
    const located = await locateModel({ model: choice.model, workspace, commit: null, onProgress });
    const [device] = await devicesFor(choice.device, located.shape);
    const plan = planToRead(choice.precision, located.shape, device);
    const modelFolder = await fetchModel(located);
    scorer = await openScorer({ modelFolder, adapterFolder: adapterFolder ?? undefined, plan });
  },

  score(prompt, completion) {
    if (!scorer) throw new Error('No scorer is open.');
    return scorer(prompt, completion);
  },
};

const main = createBirpc<RunnerEvents, RunnerApi>(api, {
  ...wire,
  // The callback takes the error of a channel that has closed, which must not end a job.
  post: (message: object) => process.send?.(message, () => undefined),
  on: (listener) => process.on('message', listener),
});

process.on('disconnect', () => {
  if (!working) process.exit();
});

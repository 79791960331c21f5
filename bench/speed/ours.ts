// The lab as a contender: its own training and rollout code, on a run's settings and adapters. It also supplies the
// tokens that the peers get.
import { createInterface } from 'node:readline';
import { loadBenchmark } from '../../src/benchmarks/index.ts';
import { CONCURRENT_EPISODES, CPU_PLAN } from '../../src/contract/compute.ts';
import type { Experiment, Role } from '../../src/contract/experiment.ts';
import type { Journal } from '../../src/contract/journal.ts';
import { Random } from '../../src/contract/random.ts';
import { loadDemonstrations } from '../../src/datasets/demonstrations.ts';
import { runInLockstep, type Job } from '../../src/engine/decoding/lockstep.ts';
import { productSpeed } from '../../src/engine/device-check.ts';
import { weightSpecs } from '../../src/engine/llama.ts';
import { newAdapter } from '../../src/engine/lora.ts';
import { pack } from '../../src/engine/packing.ts';
import { sizeOf } from '../../src/engine/safetensors.ts';
import type { Turn } from '../../src/engine/trainer.ts';
import { adapterName } from '../../src/methods/adapters.ts';
import { tunedPlayer } from '../../src/methods/agent.ts';
import { Checkpoints } from '../../src/methods/checkpoints.ts';
import { Corpus } from '../../src/methods/corpus.ts';
import { Learner } from '../../src/methods/learner.ts';
import { sum } from '../../src/methods/numbers.ts';
import { imitationLoss } from '../../src/methods/objectives.ts';
import { updateOffline } from '../../src/methods/offline.ts';
import { Reinforcement } from '../../src/methods/reinforcement.ts';
import { rollOut, type Player } from '../../src/methods/rollouts.ts';
import { Validation } from '../../src/methods/validation.ts';
import { Workbench } from '../../src/methods/workbench.ts';
import { findRunFolder, readRunRecord } from '../../src/runs/folder.ts';
import { workspaceAt } from '../../src/runs/workspace.ts';
import { takeDevice } from '../../src/workers/devices.ts';
import { prepareModel } from '../../src/workers/prepare-model.ts';
import type { Subject } from './setting.ts';

/** The turns of one segment or episode. */
export type Row = Turn[];

/** One of an episode's calls to the model. `adapter` is a PEFT folder, or absent for the bare backbone. */
export interface Call extends Turn {
  adapter?: string;
}

const subject = JSON.parse(process.argv[2]) as Subject;
const workspace = workspaceAt();
const run = 'run' in subject ? findRunFolder(workspace.runs, subject.run) : undefined;
const { experiment, modelCommit } = run
  ? readRunRecord(run)
  : { modelCommit: null, ...(subject as { experiment: Experiment }) };
const [otherModel, plan] = 'run' in subject ? [subject.model, CPU_PLAN] : [undefined, subject.plan];
takeDevice(plan);
// Greedy decoding lets every contender write the same tokens. The critic's first fit is not what is timed.
experiment.agent.temperature = 0;
Object.assign(experiment.critic, { fitSegments: 2, fitUpdates: 1 });

const silent = (): undefined => undefined;
const adapterFolder = (name: string): string => `${run?.adapters}/${name}`;
const journal = { progress: silent, metric: silent, rollout: silent, stopRequested: silent, adapterFolder };
const model = otherModel ? { model: otherModel, commit: null } : { model: experiment.model, commit: modelCommit };
const folder = await prepareModel({ ...model, workspace });
const benchmark = await loadBenchmark(experiment.benchmark, { dataFolder: workspace.benchmarks });
const job = { experiment, benchmark, model: { folder, stamp: '', plan }, journal: journal as unknown as Journal };

function lazily<Value>(create: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => (made ??= { value: create() }).value;
}

const bench = lazily(() => new Workbench(job, new Checkpoints(job.journal, false)));
const corpus = lazily(
  async () =>
    new Corpus(bench(), await loadDemonstrations(experiment, benchmark, { datasetsFolder: workspace.datasets })),
);
const imitator = lazily(() => {
  const start = newAdapter(bench().backbone.layout, new Random('bench'));
  return new Learner(bench(), 'warmup', 1000, { planner: start, executor: start });
});
const offline = lazily(async () => ({
  rl: await Reinforcement.prepare(bench(), await corpus(), new Validation(bench(), []), []),
  learner: new Learner(bench(), 'offline', 1000, await bench().agent('warmup')),
}));

const warmupFolder = (role: Role): string => adapterFolder(adapterName(experiment, role, 'warmup', 'last'));

const JOBS = {
  describe: () => ({ folder, experiment, executor: warmupFolder('executor'), eos: bench().tokenizer.eos }),

  /** Floating-point operations a second, in the best of several trials of the runtime's products. */
  async peak() {
    let best = 0;
    for (let trial = 0; trial < 5; trial++) best = Math.max(best, await productSpeed(plan.device.provider, 0.15));
    return best;
  },

  /** The operations that the frozen weights need in a forward pass over turns, with each distinct prefix counted once. */
  operations(turns: Turn[]) {
    const { config } = bench().backbone;
    const layers = weightSpecs(config).filter(({ name }) => name.includes('_proj'));
    const [tree] = pack(
      turns.map(({ prompt, output }) => [...prompt, ...output.slice(0, -1)]),
      Infinity,
    );
    const scored = new Set([...tree.paths].flatMap(([index, path]) => path.slice(turns[index].prompt.length - 1)));
    return (
      2 *
      (tree.tokens.length * sum(layers.map(({ shape }) => sizeOf(shape))) +
        scored.size * config.vocabulary * config.width)
    );
  },

  async rows(role: Role): Promise<Row[]> {
    const data = await corpus();
    return data.rowsOf(role, data.demonstrations).map((row) => bench().contexts.turns(row));
  },

  imitate: (rows: Row[]) => imitator().update({ executor: imitationLoss(rows.flat()) }),

  /** The rows that the next offline update will draw. */
  async offlineRows(): Promise<Row[]> {
    const { rl, learner } = await offline();
    const count = rl.batchSize('offline', 'executor');
    const executor = rl.pupilsOf('offline').find(({ role }) => role === 'executor');
    if (!executor) throw new Error("This run's executor has no offline RL.");
    return executor
      .offlineData('offline')(learner.steps * count, count)
      .map((row) => bench().contexts.turns(row));
  },

  async reinforce() {
    const { rl, learner } = await offline();
    await updateOffline(rl, learner);
  },

  /** Plays validation tasks with the warm-up agent, and gives each episode's calls. */
  async play(count: number): Promise<Call[][]> {
    const tasks = await benchmark.tasks('validation');
    const agent = await bench().agent('warmup');
    const tuned = tunedPlayer(bench(), agent);
    const episodes: Call[][] = [];
    const player: Player = {
      ...tuned,
      play(seat) {
        const calls = episodes[episodes.push([]) - 1];
        return tuned.play({
          ...seat,
          async generate(adapter, request) {
            const generation = await seat.generate(adapter, request);
            const role = adapter === agent.planner ? 'planner' : 'executor';
            calls.push({ adapter: warmupFolder(role), prompt: request.prompt, output: generation.tokens });
            return generation;
          },
        });
      },
    };
    // Past the validation tasks come training tasks: a test task is never used.
    const chosen = [...tasks, ...(await benchmark.tasks('train'))].slice(0, count);
    const label = { stage: 'warmup', split: 'validation' } as const;
    await rollOut(bench(), {
      scope: 'bench',
      player,
      tasks: chosen,
      draw: 0,
      label,
      progress: { ...label, activity: '' },
    });
    return episodes;
  },

  /** Makes the calls of the expert's first episodes, each as long as the expert's: random weights cannot play. */
  async replay(count: number): Promise<Call[][]> {
    const { contexts, decoder, backbone } = bench();
    const [planner, executor] = [0, 1].map(() => new Float32Array(backbone.layout.size));
    const episodes: Call[][] = [];
    const jobs = (await corpus()).demonstrations.slice(0, count).map((episode): Job => {
      const calls = episodes[episodes.push([]) - 1];
      const plans = contexts.plannerTurns(episode);
      const turns = episode.segments.flatMap((segment, index) => [
        { adapter: planner, ...plans[index] },
        ...contexts.executorTurns(segment).map((turn) => ({ adapter: executor, ...turn })),
      ]);
      return async (generate) => {
        for (const { adapter, prompt, output } of turns) {
          const { tokens } = await generate(adapter, {
            prompt,
            maxTokens: output.length,
            sampling: experiment.agent,
            seed: 0,
          });
          calls.push({ prompt, output: tokens });
        }
      };
    });
    await runInLockstep(decoder, jobs, CONCURRENT_EPISODES, CONCURRENT_EPISODES / 4);
    return episodes;
  },

  /** Continues prompts with the bare backbone. */
  async generate(prompts: number[][], maxTokens: number): Promise<number[][]> {
    const { decoder, backbone } = bench();
    const requests = prompts.map((prompt) => ({ prompt, maxTokens, sampling: experiment.agent, seed: 0 }));
    const generations = await decoder.generate(new Float32Array(backbone.layout.size), requests);
    decoder.release();
    return generations.map(({ tokens }) => tokens);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...parameters] = JSON.parse(line) as [keyof typeof JOBS, ...unknown[]];
  const started = performance.now();
  const result = await (JOBS[name] as (...parameters: unknown[]) => unknown)(...parameters);
  const seconds = (performance.now() - started) / 1000;
  console.log(JSON.stringify({ result, seconds, peakBytes: 1024 * process.resourceUsage().maxRSS }));
}
await benchmark.close?.();

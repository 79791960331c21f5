// One episode, played a turn at a time by a person, a trained agent, or both.
import { randomUUID } from 'node:crypto';
import { loadBenchmark } from '../benchmarks/index.ts';
import type { Game, GameTurn } from '../contract/api/playground.ts';
import type { Environment, Split, Task } from '../contract/benchmark.ts';
import type { Segment } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { BenchmarkSettings, Experiment } from '../contract/experiment.ts';
import { seedOf } from '../contract/random.ts';
import { executorStep, voiceOf, type Speak } from '../methods/agent.ts';
import { parseSubgoal, type Contexts } from '../methods/context.ts';
import { Play } from '../methods/play.ts';
import type { GameOrder } from '../runs/runner-api.ts';
import type { Workspace } from '../runs/workspace.ts';
import { latest } from '../io/latest.ts';
import { benchOf } from './loaded.ts';

interface Voice {
  speak: Speak;
  contexts: Contexts;
}

const benchmarkOf = latest(
  (settings: BenchmarkSettings, { benchmarks }: Workspace) => loadBenchmark(settings, { dataFolder: benchmarks }),
  (benchmark) => benchmark.close?.(),
);

class Table {
  readonly id = randomUUID();
  private readonly play: Play;
  private readonly segments: Segment[] = [];
  private readonly flat: boolean;
  private wasMet?: () => boolean;

  constructor(
    readonly environment: Environment,
    private readonly task: Task,
    private readonly experiment: Experiment,
    private readonly voice?: Voice,
  ) {
    this.flat = experiment.roles === 'single';
    this.play = new Play(environment, { maxSteps: voice ? experiment.agent.maxSteps : Infinity, patience: 0 });
    if (this.flat) this.begin({ subgoal: environment.task });
  }

  get game(): Game {
    const { id, segments, play, environment } = this;
    const agent = this.voice ? (this.flat ? 'flat' : 'hierarchical') : 'none';
    const { task, observation } = environment;
    return { id, taskId: this.task.id, task, observation, segments, score: play.score, over: !play.goesOn, agent };
  }

  async take({ kind, text }: GameTurn): Promise<void> {
    const { play, voice, segments } = this;
    if (!play.goesOn) throw new InputError('The episode is over. Start it again, or choose another task.');
    const open = this.openSegment();
    if (kind === 'command') (open ?? this.begin({ subgoal: '' })).steps.push(await play.act(text));
    else if (!voice) throw new InputError('Choose a trained agent first.');
    else if (kind === 'subgoal' && !this.flat) this.begin({ subgoal: text });
    else if (open && (open.subgoal !== '' || open.tokens)) {
      const { prompt } = voice.contexts.executor(open, open.steps.length);
      open.steps.push(await executorStep(play, await voice.speak('executor', prompt), this.flat));
    } else {
      const { prompt } = voice.contexts.planner(this.environment.task, segments, play.observation);
      const reply = await voice.speak('planner', prompt);
      this.begin({ ...parseSubgoal(reply.text), tokens: reply.tokens });
    }
    if (!this.openSegment() || !play.goesOn) segments.at(-1)!.met = this.wasMet?.();
  }

  private openSegment(): Segment | undefined {
    const segment = this.segments.at(-1);
    if (!segment || this.flat || !this.voice) return segment;
    const ended = segment.steps.at(-1)?.finished || segment.steps.length >= this.experiment.agent.maxSubgoalSteps;
    return ended ? undefined : segment;
  }

  private begin(written: Pick<Segment, 'plan' | 'subgoal' | 'tokens'>): Segment {
    const judged = written.subgoal !== '' && !this.flat;
    const hint = judged ? this.environment.hint?.(written.subgoal) : undefined;
    this.wasMet = judged ? this.environment.judge?.(written.subgoal) : undefined;
    this.segments.push({ ...written, hint, observation: this.play.observation, steps: [] });
    return this.segments.at(-1)!;
  }
}

async function loadVoice({ folder, stage }: NonNullable<GameOrder['agent']>, workspace: Workspace): Promise<Voice> {
  const bench = await benchOf(folder, workspace);
  const speak = voiceOf(bench, await bench.agent(stage), {
    generate: async (adapter, request) => (await bench.decoder.generate(adapter, [request]))[0],
    nextSeed: () => seedOf(randomUUID()),
  });
  return { speak, contexts: bench.contexts };
}

let table: Table | undefined;

export async function listTasks(settings: BenchmarkSettings, split: Split, workspace: Workspace): Promise<string[]> {
  return (await (await benchmarkOf(settings, workspace)).tasks(split)).map(({ id }) => id);
}

export async function openGame({ experiment, task, agent }: GameOrder, workspace: Workspace): Promise<Game> {
  const earlier = table;
  table = undefined;
  await earlier?.environment.close?.();
  const benchmark = await benchmarkOf(experiment.benchmark, workspace);
  const voice = agent && (await loadVoice(agent, workspace));
  table = new Table(await benchmark.open(task), task, experiment, voice);
  return table.game;
}

export async function playTurn(gameId: string, turn: GameTurn): Promise<Game> {
  const current = table;
  if (current?.id !== gameId)
    throw new InputError('This game was closed, by a newer one or a long pause. Start it again.');
  await current.take(turn);
  return current.game;
}

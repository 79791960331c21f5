import type { Outcome } from '../../contract/benchmark.ts';
import type { ScienceworldSettings } from '../../contract/benchmarks/scienceworld.ts';
import { InputError } from '../../contract/errors.ts';
import { Jvm, type JvmOptions } from './jvm.ts';
import type { Reference } from './py4j.ts';
import { isRefusal, LOOK_AROUND } from './subgoals.ts';
import type { Variation } from './tasks.ts';

export type Rules = Pick<ScienceworldSettings, 'simplifications' | 'maxMoves'>;

/** Rounds to whole points as the original package does, with halves going to the even point. */
export function roundScore(score: number): number {
  const points = 100 * score;
  return (Math.abs(points % 1) === 0.5 ? 2 * Math.round(points / 2) : Math.round(points)) / 100;
}

/** The simulator keeps its state in statics, so each one has a Java process to itself and plays one episode at a time. */
export class Simulator {
  private maxMoves = 0;

  static async start(options: JvmOptions): Promise<Simulator> {
    const jvm = await Jvm.start(options);
    return new Simulator(jvm, await jvm.construct('scienceworld.runtime.pythonapi.PythonInterface'));
  }

  private constructor(
    readonly jvm: Jvm,
    private readonly api: Reference,
  ) {}

  async begin(variation: Variation, rules: Rules): Promise<{ task: string; observation: string }> {
    await this.load(variation, rules);
    this.maxMoves = rules.maxMoves;
    const task = await this.jvm.call<string>(this.api, 'getTaskDescription');
    return { task, observation: await this.jvm.call<string>(this.api, 'step', LOOK_AROUND) };
  }

  async step(command: string): Promise<Outcome> {
    const observation = await this.jvm.call<string>(this.api, 'step', command);
    const score = roundScore(await this.jvm.call<number>(this.api, 'getScore'));
    const completed = await this.jvm.call<boolean>(this.api, 'getCompleted');
    const moves = await this.jvm.call<number>(this.api, 'getNumMoves');
    return {
      observation,
      score,
      done: completed || score < 0 || moves > this.maxMoves,
      valid: !isRefusal(observation),
    };
  }

  private async load({ name, index }: Variation, rules: Rules): Promise<void> {
    const electrical = /power-component|conductivity/.test(name);
    const simplifications = rules.simplifications.filter((each) => !(electrical && each === 'noElectricalAction'));
    const error = await this.jvm.call<string>(this.api, 'load', name, index, simplifications.join(','), false);
    if (error) throw new InputError(`This ScienceWorld JAR cannot load ${name}:${index}: ${error}`);
  }
}

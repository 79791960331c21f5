// Implicit Q-learning on the executor's last hidden states, which reach the critic as plain numbers.
import type { Experiment } from '../contract/experiment.ts';
import type { Random } from '../contract/random.ts';
import { Head } from '../engine/head.ts';
import { adamStep, newAdamState, type AdamState } from '../engine/optimizer.ts';
import { mean } from './numbers.ts';

export interface Transition {
  /** The hidden state at the observation's last token, where V is read: before the action is known. */
  observation: Float32Array;
  /** The hidden state at the action's last token, where Q is read. */
  action: Float32Array;
  reward: number;
  /** The next step's `observation`; absent at the segment's end. */
  next?: Float32Array;
  valid: boolean;
}

interface HeadState {
  weights: Float32Array;
  target: Float32Array;
  adam: AdamState;
  /** Features are centred and scaled, as a few of their entries are far larger than the rest. */
  centre: Float32Array;
  spread: Float32Array;
}

export interface CriticState {
  q: HeadState;
  v: HeadState;
}

export class Critic {
  private readonly head: Head;

  constructor(
    private readonly width: number,
    private readonly settings: Experiment['critic'],
  ) {
    this.head = new Head(width, settings.hiddenSize);
  }

  /** Fresh heads, with the normalisation of `transitions`. */
  initialState(transitions: readonly Transition[], random: Random): CriticState {
    const headFor = (rows: Float32Array[]): HeadState => {
      const centre = new Float32Array(this.width).map((_, entry) => mean(rows.map((row) => row[entry])));
      const spread = centre.map((middle, entry) =>
        Math.sqrt(mean(rows.map((row) => (row[entry] - middle) ** 2)) + 0.01),
      );
      const weights = this.head.initialWeights(random);
      return { weights, target: weights, adam: newAdamState(weights.length), centre, spread };
    };
    return {
      q: headFor(transitions.map(({ action }) => action)),
      v: headFor(transitions.map(({ observation }) => observation)),
    };
  }

  q(state: CriticState, actions: readonly Float32Array[]): Promise<number[]> {
    return this.predict(state.q, 'weights', actions);
  }

  /** A = Q − V */
  async advantages(state: CriticState, batch: readonly Transition[]): Promise<number[]> {
    const q = await this.q(
      state,
      batch.map(({ action }) => action),
    );
    const v = await this.predict(
      state.v,
      'weights',
      batch.map(({ observation }) => observation),
    );
    return q.map((value, index) => value - v[index]);
  }

  /** L_Q = (Q − r − γ (1 − done) V′)² and L_V = |τ − 1[u < 0]| u², with u = Q_target − V. Advances `state`. */
  async update(
    state: CriticState,
    batch: readonly Transition[],
    learningRate: number,
  ): Promise<{ qLoss: number; vLoss: number }> {
    const { gamma, expectile } = this.settings;
    const [observations, actions] = [batch.map(({ observation }) => observation), batch.map(({ action }) => action)];
    const nextV = await this.predict(
      state.v,
      'target',
      batch.map(({ next, observation }) => next ?? observation),
    );
    const targetQ = await this.predict(state.q, 'target', actions);
    const v = await this.predict(state.v, 'weights', observations);

    const returns = batch.map(({ reward, next }, index) => reward + (next ? gamma * nextV[index] : 0));
    const asymmetry = targetQ.map((value, index) => (value < v[index] ? 1 - expectile : expectile));
    return {
      qLoss: await this.descend(state.q, learningRate, actions, returns),
      vLoss: await this.descend(state.v, learningRate, observations, targetQ, asymmetry),
    };
  }

  private predict(state: HeadState, which: 'weights' | 'target', rows: readonly Float32Array[]): Promise<number[]> {
    return this.head.predict(
      state[which],
      rows.map((row) => normalised(state, row)),
    );
  }

  private async descend(
    state: HeadState,
    learningRate: number,
    inputs: readonly Float32Array[],
    targets: readonly number[],
    emphasis?: readonly number[],
  ): Promise<number> {
    const rows = inputs.map((row, index) => ({
      features: normalised(state, row),
      target: targets[index],
      emphasis: emphasis?.[index] ?? 1,
    }));
    const { loss, gradient } = await this.head.regress(state.weights, rows);
    const { weights } = adamStep(state.weights, gradient, state.adam, {
      learningRate,
      weightDecay: 0,
      maxGradientNorm: 1,
    });
    const target = state.target.slice();
    for (let index = 0; index < target.length; index++)
      target[index] += this.settings.targetRate * (weights[index] - target[index]);
    Object.assign(state, { weights, target });
    return loss;
  }
}

function normalised({ centre, spread }: HeadState, row: Float32Array): Float32Array {
  const result = new Float32Array(row.length);
  for (let entry = 0; entry < row.length; entry++) result[entry] = (row[entry] - centre[entry]) / spread[entry];
  return result;
}

const BETA1 = 0.9;
const BETA2 = 0.99;
const EPSILON = 1e-8;

export interface AdamState {
  steps: number;
  mean: Float32Array;
  variance: Float32Array;
}

export interface AdamSettings {
  learningRate: number;
  weightDecay: number;
  maxGradientNorm: number;
}

export function newAdamState(size: number): AdamState {
  return { steps: 0, mean: new Float32Array(size), variance: new Float32Array(size) };
}

/** One clipped AdamW step. It advances `state` and returns new weights, as caches know weights by their identity. */
export function adamStep(
  weights: Float32Array,
  gradient: Float32Array,
  state: AdamState,
  { learningRate, weightDecay, maxGradientNorm }: AdamSettings,
): { weights: Float32Array; gradientNorm: number } {
  let squares = 0;
  for (let index = 0; index < gradient.length; index++) squares += gradient[index] * gradient[index];
  const gradientNorm = Math.sqrt(squares);
  if (!Number.isFinite(gradientNorm)) throw new Error('Training diverged: a gradient is not finite. Lower the rate.');

  const clip = Math.min(1, maxGradientNorm / (gradientNorm + 1e-6));
  const { mean, variance } = state;
  state.steps++;
  const stepSize = learningRate / (1 - BETA1 ** state.steps);
  const varianceScale = 1 / (1 - BETA2 ** state.steps);
  const decay = 1 - learningRate * weightDecay;
  const next = new Float32Array(weights.length);
  for (let index = 0; index < next.length; index++) {
    const clipped = gradient[index] * clip;
    const first = (mean[index] = BETA1 * mean[index] + (1 - BETA1) * clipped);
    const second = (variance[index] = BETA2 * variance[index] + (1 - BETA2) * clipped * clipped);
    next[index] = weights[index] * decay - (stepSize * first) / (Math.sqrt(second * varianceScale) + EPSILON);
  }
  return { weights: next, gradientNorm };
}

/** The share of the peak rate at `step`, from 0: a linear rise, then a linear fall that stops short of zero. */
export function schedule(step: number, updates: number, warmupShare: number): number {
  const rising = Math.max(1, Math.round(updates * warmupShare));
  return step < rising ? (step + 1) / rising : (updates - step) / (updates - rising + 1);
}

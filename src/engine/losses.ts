// Log-probabilities and KL, one slice of the vocabulary at a time, so that no tensor holds all of a pass's logits.
import { withGradient } from './graph/autodiff.ts';
import { add, after, exp, largest, mul, pick, pow, softmax, sub, sum, summed } from './graph/ops.ts';
import type { Feeds } from './graph/program.ts';
import type { Wrapper } from './graph/recompute.ts';
import { floats, input, operation, type Tensor } from './graph/tensor.ts';
import type { Llama } from './llama.ts';

/** Of each row: [rows, 1]. WebGPU has no LogSoftmax, and its ReduceLogSumExp overflows. */
export function logSumExp(x: Tensor): Tensor {
  const top = largest(x);
  const masses = exp(sub(x, top));
  const mass = sum(masses);
  return withGradient(add(operation('Log', [mass]), top), [x], (dy) => [mul(masses, mul(dy, pow(mass, -1)))]);
}

const unit = (index: number, count: number): Tensor =>
  floats(Array.from({ length: count }, (_, place) => Number(place === index)));
/** [rows, 1] each, side by side. */
const columns = (parts: readonly Tensor[]): Tensor =>
  summed(parts.map((part, index) => mul(part, unit(index, parts.length))));
const column = (x: Tensor, index: number): Tensor => sum(mul(x, unit(index, Number(x.shape[1]))));
/** The column `index` of each slice's result, side by side. */
const across = (slices: readonly Tensor[], index: number): Tensor => columns(slices.map((x) => column(x, index)));

/** log π(target) after each row of `features`: [rows, 1]. Fed by `targetFeeds`. */
export function logProbabilities(network: Llama, features: Tensor, stored: Wrapper, rowWise: Wrapper): Tensor {
  const [count] = features.shape;
  const slices = network.slices.map((range, index) =>
    stored(features, (x) => {
      const logits = rowWise(x, (rows) => network.logits(rows, range));
      return columns([logSumExp(logits), pick(logits, input(`targets.${index}`, [count, 1], 'int32'))]);
    }),
  );
  const picked = sum(mul(across(slices, 1), input('targetSlices', [count, slices.length])));
  return sub(picked, logSumExp(across(slices, 0)));
}

export function targetFeeds({ slices }: Llama, targets: readonly number[]): Feeds {
  const holds = ([start, end]: readonly number[], target: number): boolean => start <= target && target < end;
  const places = slices.map((range, index) => [
    `targets.${index}`,
    Int32Array.from(targets, (target) => (holds(range, target) ? target - range[0] : 0)),
  ]);
  const targetSlices = Float32Array.from(targets.flatMap((target) => slices.map((range) => +holds(range, target))));
  return { ...(Object.fromEntries(places) as Feeds), targetSlices };
}

/** KL(π ‖ π′) = E[z − z′] − logsumexp z + logsumexp z′, for the logits of `features` and of `reference`: [rows, 1]. */
export function divergence(network: Llama, features: Tensor, reference: Tensor, stored: Wrapper): Tensor {
  const slices = network.slices.map((range) =>
    stored(features, (x) => {
      const [own, other] = [x, after(reference, x)].map((rows) => network.logits(rows, range));
      return columns([logSumExp(own), logSumExp(other), sum(mul(softmax(own), sub(own, other)))]);
    }),
  );
  const [own, other, gaps] = [0, 1, 2].map((index) => across(slices, index));
  return add(sum(mul(softmax(own), gaps)), sub(logSumExp(other), logSumExp(own)));
}

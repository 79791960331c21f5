export interface Sampling {
  /** 0 is greedy. */
  temperature: number;
  topP: number;
  /** 0 keeps every token. */
  topK: number;
}

/** The policy itself. */
export const UNTRUNCATED: Sampling = { temperature: 1, topP: 1, topK: 0 };

/** The `count` likeliest tokens, likeliest first. */
function likeliest(logits: Float32Array, count: number): number[] {
  // One NaN in the hidden state reaches every logit.
  if (Number.isNaN(logits[0])) throw new Error("Training diverged: the model's output is not finite. Lower the rate.");
  if (count >= logits.length) return [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
  const best: number[] = [];
  let floor = -Infinity;
  for (let token = 0; token < logits.length; token++) {
    if (logits[token] <= floor) continue;
    let place = Math.min(best.length, count - 1);
    for (; place > 0 && logits[best[place - 1]] < logits[token]; place--) best[place] = best[place - 1];
    best[place] = token;
    if (best.length === count) floor = logits[best[count - 1]];
  }
  return best;
}

/** The index at which the running sum of `masses` reaches `amount`. */
function reach(masses: Float32Array, amount: number): number {
  let index = 0;
  for (let sum = masses[0]; sum < amount && index < masses.length - 1; sum += masses[index]) index++;
  return index;
}

function massOf(masses: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < masses.length; index++) sum += masses[index];
  return sum;
}

/** exp((logit − top) / temperature) */
function massesOf(logits: Float32Array, top: number, temperature: number): Float32Array {
  const masses = new Float32Array(logits.length);
  for (let index = 0; index < masses.length; index++) masses[index] = Math.exp((logits[index] - top) / temperature);
  return masses;
}

export function logProbability(logits: Float32Array, token: number): number {
  const top = logits[likeliest(logits, 1)[0]];
  return logits[token] - top - Math.log(massOf(massesOf(logits, top, 1)));
}

/** Applies temperature, top-k and top-p in transformers' order. `uniform` in [0, 1) is the only randomness. */
export function sample(logits: Float32Array, { temperature, topP, topK }: Sampling, uniform: number): number {
  if (temperature === 0) return likeliest(logits, 1)[0];
  if (topK === 0 && topP === 1) {
    const masses = massesOf(logits, logits[likeliest(logits, 1)[0]], temperature);
    return reach(masses, (1 - uniform) * massOf(masses));
  }
  const candidates = likeliest(logits, topK || Infinity);
  const kept = Float32Array.from(candidates, (token) => logits[token]);
  const masses = massesOf(kept, kept[0], temperature);
  const nucleus = masses.subarray(0, reach(masses, topP * massOf(masses)) + 1);
  return candidates[reach(nucleus, (1 - uniform) * massOf(nucleus))];
}

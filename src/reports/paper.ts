// The figures of Park and Kwon, "Multi²" (ICML 2026): one rollout each, with no interval. Never shown without their label.
import type { MethodName } from '../contract/methods.ts';

export const PAPER_LABEL = 'Reported by the paper';
export const PAPER_NOTE =
  "The paper's figures are its authors', from other backbones, data and task sets, with one rollout and no interval.";

export const PAPER_COLUMNS = ['ScienceWorld ID', 'ScienceWorld OOD', 'ALFWorld ID', 'ALFWorld OOD', 'TextCraft'];

/** By backbone and method, in the order of `PAPER_COLUMNS`. */
export const PAPER_MAIN: Record<string, Partial<Record<MethodName, number[]>>> = {
  'Qwen-2.5 3B': {
    react: [20.82, 9.34, 6.72, 5.22, 3.0],
    reflexion: [21.87, 8.8, 37.14, 25.36, 1.43],
    adapt: [20.0, 8.53, 15.38, 10.26, 21.0],
    grpo: [18.11, 8.12, 7.5, 6.43, 3.5],
    glider: [54.69, 17.75, 52.86, 41.43, 18.5],
    multi2: [60.68, 29.04, 61.43, 49.29, 28.5],
  },
  'Mistral 7B v0.3': {
    react: [23.25, 8.91, 4.29, 6.72, 23.0],
    reflexion: [23.68, 8.59, 36.43, 22.83, 23.16],
    adapt: [10.5, 1.65, 16.67, 5.13, 30.2],
    grpo: [38.47, 13.73, 7.4, 7.1, 11.0],
    glider: [58.33, 28.22, 45.0, 45.71, 28.5],
    multi2: [69.97, 31.32, 56.43, 50.71, 44.5],
  },
  'Llama-3.1 8B': {
    react: [23.23, 10.3, 6.72, 7.46, 9.0],
    reflexion: [23.2, 6.97, 35.71, 29.29, 11.0],
    adapt: [26.2, 12.27, 11.54, 6.41, 5.0],
    grpo: [25.79, 4.61, 8.57, 7.5, 5.5],
    glider: [60.48, 34.36, 43.57, 37.86, 9.5],
    multi2: [67.61, 30.68, 57.86, 56.43, 35.6],
  },
};

/** Llama-3.1 8B on ScienceWorld ID. From these rounded inputs Multi²'s efficiency is 4.4835. */
export const PAPER_TOKENS: { method: MethodName; performance: number; tokens: number; efficiency: number }[] = [
  { method: 'react', performance: 23.23, tokens: 18_971, efficiency: 1 },
  { method: 'grpo', performance: 33.2, tokens: 11_145, efficiency: 2.433 },
  { method: 'glider', performance: 60.48, tokens: 14_717, efficiency: 3.356 },
  { method: 'multi2', performance: 67.61, tokens: 12_315, efficiency: 4.483 },
];

/** Qwen-2.5 3B on ScienceWorld. Multi² comes first. */
export const PAPER_ABLATIONS: { method: MethodName; ID: number; OOD: number }[] = [
  { method: 'multi2', ID: 60.68, OOD: 29.04 },
  { method: 'only-rl', ID: 57.32, OOD: 28.93 },
  { method: 'vanilla-iql', ID: 56.38, OOD: 27.25 },
  { method: 'single', ID: 56.02, OOD: 26.39 },
  { method: 'only-sft', ID: 53.72, OOD: 18.35 },
  { method: 'rl-sft', ID: 52.05, OOD: 18.15 },
  { method: 'shared-adapter', ID: 45.57, OOD: 22.93 },
];

/** Before and after online RL, from easy to hard. */
export const PAPER_ADAPTATION = {
  ID: [
    [76.09, 81.04],
    [63.12, 68.21],
    [58.41, 59.21],
  ],
  OOD: [
    [36.96, 42.19],
    [27.44, 27.46],
    [16.19, 17.11],
  ],
};

/** On ALFWorld: failures, and those of them due to a sub-goal. */
export const PAPER_FAILURES = { ID: [54, 2], OOD: [68, 4] };

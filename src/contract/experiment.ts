import { z } from 'zod';
import { splitSchema } from './benchmark.ts';
import { agentgymSettings } from './benchmarks/agentgym.ts';
import { alfworldSettings } from './benchmarks/alfworld.ts';
import { moduleSettings } from './benchmarks/module.ts';
import { scienceworldSettings } from './benchmarks/scienceworld.ts';
import { textcraftSettings } from './benchmarks/textcraft.ts';
import { PRECISIONS, PROVIDERS } from './compute.ts';
import { METHOD_NAMES } from './methods.ts';

export const EXPERIMENT_VERSION = 1;

export const STAGES = ['planner', 'warmup', 'offline', 'online'] as const;
export const stageSchema = z.enum(STAGES);
export type Stage = z.infer<typeof stageSchema>;

export const ROLES = ['planner', 'executor'] as const;
export type Role = (typeof ROLES)[number];

/** The bare backbone in a tuned method's loop, and the agent after each stage. */
export const tunedStageSchema = z.enum(['untrained', 'warmup', 'offline', 'online']);
export type TunedStage = z.infer<typeof tunedStageSchema>;

/** The last agent with one role played by the expert: a diagnostic, and never a score. */
export const ORACLES = ['expertPlanner', 'expertExecutor'] as const;

/** Whatever can be evaluated. */
export const agentStageSchema = z.enum([...tunedStageSchema.options, 'prompted', ...ORACLES]);
export type AgentStage = z.infer<typeof agentStageSchema>;

export const LORA_TARGETS = ['q_proj', 'k_proj', 'v_proj', 'o_proj', 'gate_proj', 'up_proj', 'down_proj'] as const;
export type LoraTarget = (typeof LORA_TARGETS)[number];

const count = (value: number, help: string, least = 1): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).max(10_000_000).default(value).describe(help);
const amount = (value: number, help: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).default(value).describe(help);
const positive = (value: number, help: string): z.ZodDefault<z.ZodNumber> =>
  z.number().positive().default(value).describe(help);
const share = (value: number, help: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).max(1).default(value).describe(help);

const objective = (value: 'rl' | 'none', role: Role): z.ZodDefault<z.ZodEnum<{ rl: 'rl'; sft: 'sft'; none: 'none' }>> =>
  z.enum(['rl', 'sft', 'none']).default(value).describe(`The ${role}'s loss in this stage. Paper: ${value}`);

export const benchmarkSettings = z.discriminatedUnion('name', [
  textcraftSettings,
  alfworldSettings,
  scienceworldSettings,
  agentgymSettings,
  moduleSettings,
]);
export type BenchmarkSettings = z.infer<typeof benchmarkSettings>;
export type BenchmarkName = BenchmarkSettings['name'];

const lora = z.strictObject({
  rank: z.int().min(1).max(512).default(16).describe('Rank of each adapter. Paper: 16'),
  alpha: positive(32, 'Updates are scaled by alpha / rank. Paper: 32'),
  targets: z
    .array(z.enum(LORA_TARGETS))
    .min(1)
    .default([...LORA_TARGETS])
    .describe('Linear layers to adapt. Paper: v_proj alone'),
});

const data = z.strictObject({
  dataset: z.string().min(1).optional().describe("An imported dataset to train on, in place of the expert's episodes"),
  episodes: count(400, 'Demonstrations that the expert generates'),
  mistakeRate: share(0.15, 'Chance of a seeded mistake before a step of a demonstration'),
  variedShare: share(
    0,
    'Share of TextCraft demonstrations whose recipes are made up, so that a planner must read them',
  ),
  lengthBalance: share(0.5, "Evens out the lengths of the executor's segments: 0 samples them as they are, 1 equally"),
});

const agent = z.strictObject({
  maxSteps: count(50, 'Steps in an episode. Paper: 50'),
  maxSubgoalSteps: count(20, 'Steps for one sub-goal, after which the planner is called again'),
  patience: count(0, 'Refused or looping steps after which the agent gives up, to save time; 0 never. Paper: 0', 0),
  plannerHistory: z.enum(['all', 'latest']).default('all').describe("Earlier states in the planner's context"),
  groupAction: z.boolean().default(true).describe("Show the planner the last sub-goal's commands. Paper: true"),
  abridge: z
    .boolean()
    .default(false)
    .describe("Show a tuned agent the benchmark's texts in fewer words, by rules that ignore the goal. Paper: false"),
  maxPlannerTokens: count(400, 'Longest output of the planner'),
  maxExecutorTokens: count(64, 'Longest output of the executor'),
  contextTokens: count(2048, "Longest context, if the model's window is not shorter. Past it the oldest turns go"),
  temperature: amount(0.7, 'Sampling temperature; 0 is greedy. Paper: 0.7'),
  topP: z.number().positive().max(1).default(0.9).describe('Nucleus of the sampling. Paper: 0.9'),
  topK: count(50, 'Candidates for each token; 0 keeps all. Paper: 50', 0),
});

const optimizer = z.strictObject({
  weightDecay: amount(0, "AdamW's decoupled weight decay"),
  maxGradientNorm: positive(1, 'Gradients are clipped to this norm'),
  warmupShare: share(0.05, "Share of a stage's updates over which the rate rises, before it decays"),
  gradientFloor: share(
    0,
    "Tokens whose squared gradient is under this share of the mean skip a layer's backward products; 0 is exact",
  ),
});

const planner = z.strictObject({
  updates: count(400, 'Updates of planner SFT'),
  batchSize: count(1, 'Episodes in an update'),
  wholeShare: share(
    1,
    'Share of episodes that are learnt whole. The others teach only their first output, and any that holds a plan',
  ),
  learningRate: positive(1e-3, 'Peak rate. Paper, for 3B to 8B: 1e-4'),
});

const warmup = z.strictObject({
  updates: count(120, "Updates of the executor's warm-up SFT"),
  batchSize: count(4, 'Segments in an update'),
  learningRate: positive(1e-3, 'Peak rate. Paper, for 3B to 8B: 1e-4'),
});

const reward = z.strictObject({
  invalidPenalty: amount(1, 'Taken from the reward of a step that the environment refuses'),
  loopPenalty: amount(0.5, 'Taken from the reward of a looping step'),
});

const critic = z.strictObject({
  hiddenSize: count(128, 'Width of the V and Q heads'),
  gamma: share(0.99, 'Discount. Paper: 0.99'),
  expectile: share(0.7, 'Expectile τ of the value loss. Paper: 0.7'),
  targetRate: share(0.2, 'Share of the way that the target heads move at each step. Paper: 0.2'),
  learningRate: positive(1e-5, 'Rate during both RL stages. Paper: 1e-5'),
  fitSegments: count(300, 'Segments whose warm-up features the critic is first fitted on'),
  fitUpdates: count(300, 'Updates of that first fit. Many more learn its segments by heart', 0),
  fitLearningRate: positive(1e-3, 'Rate of that first fit'),
});

const offline = z.strictObject({
  planner: objective('none', 'planner'),
  executor: objective('rl', 'executor'),
  updates: count(20, 'Updates of offline RL'),
  batchSize: count(6, 'Segments in an update'),
  learningRate: positive(1e-4, "The actor's peak rate. Paper: 1e-4"),
  beta: amount(10, 'Inverse temperature β of the advantage weights. Paper: 10'),
  lambda: amount(7, 'Weight λ of the policy-anchored term. Paper: 7'),
  validateEvery: count(10, 'Updates between evaluations on validation tasks'),
  plannerRollouts: count(20, "Rollouts of the warm-up agent that give an RL planner's data its failed plans"),
});

const online = z.strictObject({
  planner: objective('none', 'planner'),
  executor: objective('rl', 'executor'),
  rounds: count(2, 'Rounds of rollouts and updates'),
  episodesPerRound: count(10, 'Rollouts in a round. Paper: 10'),
  updatesPerRound: count(50, 'Updates in a round. Paper: 50'),
  batchSize: count(6, 'Segments in an update'),
  bufferSegments: count(2000, 'Rolled-out segments kept, first in first out. Paper: 2,000'),
  offlineShare: share(0.5, 'Share of each batch that comes from the offline data'),
  learningRate: positive(1e-5, "The actor's peak rate. Paper: 1e-5"),
  alpha: positive(0.1, 'Temperature α of the advantage weights. Paper: 7, which weighs all actions almost alike'),
  eta: amount(0.02, 'Weight η of the KL term against the offline executor. Paper: 0.02'),
});

const grpo = z.strictObject({
  start: z.enum(['sft', 'backbone']).default('sft').describe('Whether a flat SFT comes first'),
  groupSize: count(8, 'Rollouts of one task that are compared. GRPO: 8', 2),
  tasksPerRound: count(2, 'Groups in a round. Rounds, updates and the rate are those of `online`'),
  clip: share(0.2, "How far a token's probability may move within a round, as a ratio. GRPO: 0.2"),
  kl: amount(0.01, 'Weight of the KL term against the starting policy. GRPO: 0.01'),
});

const endpoint = z.strictObject({
  url: z
    .url({ protocol: /^https?$/ })
    .regex(/^[^@?#]*$/, 'an address may hold no password or query, as runs store it. The key goes in MULTI2_API_KEY')
    .optional()
    .describe('An OpenAI-compatible API, as in http://127.0.0.1:8080/v1, that serves `model` to a prompt method'),
  concurrency: z.int().min(1).max(256).default(4).describe('Episodes open at once'),
  retries: z.int().min(0).max(20).default(6).describe('Further tries of a request that failed for a passing reason'),
  timeoutSeconds: z.number().positive().max(86_400).default(300).describe('Longest wait for a reply'),
});

const prompting = z.strictObject({
  demonstrations: z.int().min(0).max(20).default(2).describe('Worked examples in the prompt. ReAct: 2'),
  trials: count(6, "Reflexion's most trials of a task. Paper: 6"),
  lessons: count(3, "Reflexion's latest lessons that enter a trial. Reflexion: 3"),
  depth: z.int().min(1).max(10).optional().describe("ADaPT's deepest split. Left out: 4 for TextCraft, else 3"),
});

const evaluation = z.strictObject({
  stages: z.array(tunedStageSchema).default(['warmup', 'offline', 'online']).describe('Agents to evaluate'),
  splits: z.array(splitSchema).min(1).default(['id', 'ood']).describe('Splits to evaluate on'),
  tasks: count(100, 'Most tasks from each split'),
  validationTasks: count(24, 'Validation tasks for the learning curve and the best adapter; 0 skips both', 0),
  checkpoint: z.enum(['last', 'best']).default('last').describe("Which of an RL stage's adapters is evaluated"),
  oracleSwap: z.boolean().default(false).describe('Also play the last agent with the expert in each role, to diagnose'),
});

export const deviceSchema = z.enum(['auto', ...PROVIDERS]);

export const experimentSchema = z.strictObject({
  version: z.literal(EXPERIMENT_VERSION).default(EXPERIMENT_VERSION).describe('Version of this format'),
  name: z.string().min(1).max(200).default('experiment').describe('Shown in lists and tables'),
  description: z.string().max(2000).default('').describe('What the experiment is for'),
  method: z
    .enum(METHOD_NAMES)
    .default('multi2')
    .describe('A method or an ablation. It fixes the settings that define it'),
  roles: z
    .enum(['separate', 'shared', 'single'])
    .default('separate')
    .describe('An adapter for each role, one for both, or one agent with no planner. Paper: separate'),
  model: z
    .string()
    .min(1)
    .default('HuggingFaceTB/SmolLM2-135M-Instruct')
    .describe('A Hugging Face model id, a folder, or `tiny` for a small random model'),
  device: deviceSchema
    .default('auto')
    .describe('Where the model runs: by default, on the best device that passes a check'),
  precision: z
    .enum(PRECISIONS)
    .default('float32')
    .describe('Of the frozen weights: float16 takes half the memory, and int8 a quarter'),
  seed: z.int().min(0).default(0).describe('Seeds data, initialisation and sampling'),
  benchmark: benchmarkSettings.prefault({ name: 'textcraft' }),
  lora: lora.prefault({}),
  data: data.prefault({}),
  agent: agent.prefault({}),
  optimizer: optimizer.prefault({}),
  planner: planner.prefault({}),
  warmup: warmup.prefault({}),
  reward: reward.prefault({}),
  critic: critic.prefault({}),
  offline: offline.prefault({}),
  online: online.prefault({}),
  grpo: grpo.prefault({}),
  prompting: prompting.prefault({}),
  endpoint: endpoint.prefault({}),
  evaluation: evaluation.prefault({}),
});
export type Experiment = z.infer<typeof experimentSchema>;

import { PROVIDER_NAMES } from '../../../contract/compute.ts';
import { BENCHMARK_NAMES } from '../../../contract/dataset.ts';
import type { Experiment } from '../../../contract/experiment.ts';
import { isPrompted, METHOD_NAMES, METHODS } from '../../../contract/methods.ts';
import type { Field } from '../../../contract/settings.ts';
import { benchmarkTitle } from '../../../reports/format.ts';

export const KNOWN_MODELS = [
  'HuggingFaceTB/SmolLM2-135M-Instruct',
  'HuggingFaceTB/SmolLM2-360M-Instruct',
  'Qwen/Qwen2.5-3B-Instruct',
  'mistralai/Mistral-7B-Instruct-v0.3',
  'meta-llama/Llama-3.1-8B-Instruct',
  'tiny',
];
export const DEVICE_OPTIONS = Object.entries({ auto: 'Automatic', ...PROVIDER_NAMES, cpu: 'CPU' });
export const METHOD_OPTIONS = METHOD_NAMES.map((method) => [method, METHODS[method].title] as const);
export const BENCHMARK_OPTIONS = BENCHMARK_NAMES.map((name) => [name, benchmarkTitle(name)] as const);
export const SEED_OPTIONS = ['0', '1', '2', '3', '4'].map((seed) => [seed, seed] as const);

export const BENCHMARK_FIELD: Field = {
  path: 'benchmark.name',
  kind: 'choice',
  options: BENCHMARK_NAMES,
  default: 'textcraft',
  help: 'The environment and its tasks',
};

const PROMPT_SECTIONS = ['prompting', 'endpoint'];
const COMMON_SECTIONS = ['experiment', 'benchmark', 'data', 'agent', 'evaluation'];

/** Whether the method reads the section at all. */
export function usesSection(method: Experiment['method'], section: string): boolean {
  if (COMMON_SECTIONS.includes(section)) return true;
  if (isPrompted(method) !== PROMPT_SECTIONS.includes(section)) return false;
  return method === 'grpo' ? !['offline', 'critic'].includes(section) : section !== 'grpo';
}

/** The settings that a grid can vary beyond its own axes. */
export function variable(fields: Field[]): [path: string, label: string][] {
  return fields
    .filter(({ path }) => !['name', 'description', 'method', 'model', 'seed'].includes(path))
    .map(({ path }) => [path, path]);
}

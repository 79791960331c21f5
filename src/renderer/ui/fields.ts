// How a setting is named and typed in a form.
import type { PathKind } from '../../contract/channel.ts';
import type { Field } from '../../contract/settings.ts';

export const PATH_KINDS: Partial<Record<string, PathKind>> = {
  model: 'folder',
  'benchmark.games': 'folder',
  'benchmark.jar': 'file',
  'benchmark.path': 'file',
  'benchmarks.alfworldGames': 'folder',
  'benchmarks.scienceworldJar': 'file',
};

const SPELLINGS: Partial<Record<string, string>> = {
  gpu: 'GPU',
  lora: 'LoRA',
  grpo: 'GRPO',
  kl: 'KL',
  url: 'URL',
  id: 'ID',
  ood: 'OOD',
  jar: 'JAR',
  qos: 'QoS',
  gigabytes: '(GB)',
  megabytes: '(MB)',
  kilobytes: '(kB)',
  seconds: '(seconds)',
  minutes: '(minutes)',
  alfworld: 'ALFWorld',
  scienceworld: 'ScienceWorld',
  subgoal: 'sub-goal',
  subgoals: 'sub-goals',
  warmup: 'warm-up',
  offline: 'offline RL',
  online: 'online RL',
};

/** `offline.learningRate` is "Learning rate". */
export function labelOf(path: string): string {
  if (path === 'benchmark.name') return 'Benchmark';
  const key = path.slice(path.lastIndexOf('.') + 1);
  if (key === 'offlineShare') return 'Offline share';
  const words = key.split(/(?=[A-Z])/).map((word) => SPELLINGS[word.toLowerCase()] ?? word.toLowerCase());
  return words.join(' ').replace(/^./, (first) => first.toUpperCase());
}

export function textOf({ kind }: Field, value: unknown): string {
  if (value === undefined || value === null || typeof value === 'string') return value ?? '';
  return kind === 'number' && Math.abs(Number(value)) < 1e-3 && value !== 0
    ? Number(value).toExponential()
    : JSON.stringify(value);
}

/** Text that is not of the field's kind stays text, for the lab to say what is wrong with it. */
export function valueOf({ kind }: Pick<Field, 'kind'>, typed: string): unknown {
  const text = typed.trim();
  if (text === '') return null;
  if (kind === 'text' || kind === 'choice') return text;
  if (kind === 'number') return Number.isFinite(Number(text)) ? Number(text) : text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** By the first part of their path. Those with no section come first, under `experiment`. */
export function bySection(fields: Field[]): [section: string, fields: Field[]][] {
  const sections: Record<string, Field[]> = { experiment: [] };
  for (const field of fields)
    (sections[field.path.includes('.') ? field.path.split('.')[0] : 'experiment'] ??= []).push(field);
  return Object.entries(sections).filter(([, { length }]) => length > 0);
}

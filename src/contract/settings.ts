// Nested settings by dotted path, and what their schemas say of each. Forms, --set and `multi2 settings` all read this.
import { z } from 'zod';
import { experimentSchema, type Experiment } from './experiment.ts';

export type Settings = Record<string, unknown>;
export type Schema = z.core.JSONSchema.JSONSchema;

export function isSection(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(settings: unknown, path: string): unknown {
  return path.split('.').reduce((section, key) => (isSection(section) ? section[key] : undefined), settings);
}

/** Copies, and so never writes to a prototype. A section that is assigned is merged into the one that is there. */
export function withValue(settings: unknown, [key, ...rest]: string[], value: unknown): Settings {
  // What should be a section and is not stays, for the schema to report.
  const section = settings ?? {};
  if (!isSection(section)) return section as Settings;
  const held = Object.hasOwn(section, key) ? section[key] : undefined;
  if (rest.length > 0) return { ...section, [key]: withValue(held, rest, value) };
  return { ...section, [key]: isSection(held) && isSection(value) ? { ...held, ...value } : value };
}

const jsonSchemas = new Map<z.ZodType, Schema>();

/** The schema of every setting and section by its path. Of a choice between sections, it takes the one of that `name`. */
export function schemasOf(root: z.ZodType, name?: unknown): Map<string, Schema> {
  if (!jsonSchemas.has(root)) jsonSchemas.set(root, z.toJSONSchema(root, { io: 'input', unrepresentable: 'any' }));
  const known = new Map<string, Schema>();
  const visit = (schema: Schema, prefix: string): void => {
    const variants = (schema.oneOf ?? [schema]) as Schema[];
    const variant = variants.find(({ properties }) => valueAt(properties, 'name.const') === name) ?? variants[0];
    for (const [key, child] of Object.entries(variant.properties ?? {}) as [string, Schema][]) {
      known.set(prefix + key, child);
      visit(child, `${prefix}${key}.`);
    }
  };
  visit(jsonSchemas.get(root)!, '');
  return known;
}

export interface Field {
  path: string;
  /** `json` is any other list or map. */
  kind: 'text' | 'number' | 'switch' | 'choice' | 'choices' | 'json';
  options: string[];
  default: unknown;
  help: string;
  /** What the paper, or a baseline's own, used: as in "Paper: 16". */
  reference?: string;
}

function kindOf({ type, enum: options, items }: Schema): Field['kind'] {
  if (options) return 'choice';
  if (type === 'array' && (items as Schema).enum) return 'choices';
  if (type === 'integer' || type === 'number') return 'number';
  return type === 'boolean' ? 'switch' : type === 'string' ? 'text' : 'json';
}

/** Every setting that a person can change: those with a line of help. */
export function fieldsOf(root: z.ZodType, name?: unknown): Field[] {
  return [...schemasOf(root, name)].flatMap(([path, schema]): Field | [] => {
    if (!schema.description || schema.properties || path === 'version') return [];
    const [, help, reference] = /^(.*?)(?:\. ((?:Paper|GRPO|ReAct|Reflexion)[:,].*))?$/s.exec(schema.description)!;
    const options = (schema.enum ?? (schema.items as Schema | undefined)?.enum ?? []) as string[];
    return { path, kind: kindOf(schema), options, default: schema.default, help, reference };
  });
}

const experimentFieldsByBenchmark = new Map<string, Field[]>();

export function experimentFields(benchmark: string): Field[] {
  const fields = experimentFieldsByBenchmark.get(benchmark) ?? fieldsOf(experimentSchema, benchmark);
  experimentFieldsByBenchmark.set(benchmark, fields);
  return fields;
}

export const sameValue = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** By path, the benchmark's name and each setting that is not at its default. These alone give the experiment again. */
export function departuresOf(experiment: Experiment): Settings {
  const changed = experimentFields(experiment.benchmark.name)
    .filter((field) => !sameValue(valueAt(experiment, field.path), field.default))
    .map(({ path }) => [path, valueAt(experiment, path)]);
  return { 'benchmark.name': experiment.benchmark.name, ...Object.fromEntries(changed) };
}

export function showValue(value: unknown): string {
  if (value === undefined) return '–';
  if (Array.isArray(value)) return value.map(showValue).join(', ') || 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

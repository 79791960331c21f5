import { z } from 'zod';
import { type Experiment, experimentSchema } from '../../../contract/experiment.ts';

export interface Setting {
  /** As `--set` takes it. */
  path: string;
  value: string;
  help: string;
}

type Values = Record<string, unknown>;

function isGroup(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function fieldsOf(schema: z.ZodType | undefined, values: Values): Partial<Record<string, z.ZodType>> {
  if (schema instanceof z.ZodObject) return schema.shape;
  if (schema instanceof z.ZodUnion) {
    const options = schema.options as z.ZodType[];
    return fieldsOf(
      options.find((option) => option.safeParse(values).success),
      values,
    );
  }
  return schema && 'innerType' in schema.def ? fieldsOf(schema.def.innerType as z.ZodType, values) : {};
}

function flatten(schema: z.ZodType | undefined, values: Values, prefix: string): Setting[] {
  const fields = fieldsOf(schema, values);
  return Object.entries(values).flatMap(([key, value]) => {
    if (isGroup(value)) return flatten(fields[key], value, `${prefix}${key}.`);
    const text = Array.isArray(value) ? value.join(', ') : String(value);
    return { path: prefix + key, value: text, help: fields[key]?.description ?? '' };
  });
}

/** Every setting with the help that its schema gives, under the first part of its path. */
export function groupSettings(experiment: Experiment): [group: string, settings: Setting[]][] {
  const groups: Record<string, Setting[]> = {};
  for (const setting of flatten(experimentSchema, experiment, '')) {
    const group = setting.path.includes('.') ? setting.path.split('.')[0] : 'experiment';
    (groups[group] ??= []).push(setting);
  }
  return Object.entries(groups);
}

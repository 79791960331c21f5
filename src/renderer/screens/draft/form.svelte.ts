import type { Draft, DraftOrigin, Preview } from '../../../contract/api/drafts.ts';
import { type Experiment, experimentSchema } from '../../../contract/experiment.ts';
import type { GridAxes } from '../../../contract/grid.ts';
import type { Choices } from '../../../contract/routes.ts';
import { valueAt } from '../../../contract/settings.ts';
import { Query } from '../../lab/query.svelte.ts';

const DEFAULTS = experimentSchema.parse({});

export const NEW_STUDY: Draft = {
  changes: { name: 'study' },
  grid: { benchmarks: ['quickstart'], variants: [{ method: 'multi2', set: {} }], seeds: [0, 1, 2], settings: {} },
};

export function originOf(choices: Choices): DraftOrigin | undefined {
  const kind = (['file', 'run', 'grid', 'preset'] as const).find((candidate) => choices[candidate]);
  return kind && { kind, name: choices[kind]! };
}

/** A draft that is being edited. */
export class Form {
  static #latest?: { origin: string; form: Form };

  draft: Draft;
  /** What the latest sound draft came to, so that one bad value leaves the others in view. */
  experiment = $state.raw<Experiment>(DEFAULTS);

  constructor(draft: Draft) {
    this.draft = $state.raw(draft);
  }

  /** The edits are still there after a look at another screen. */
  static resume(draft: Draft): Form {
    const origin = JSON.stringify(draft);
    if (Form.#latest?.origin !== origin) Form.#latest = { origin, form: new Form(draft) };
    return Form.#latest.form;
  }

  static forget(): void {
    Form.#latest = undefined;
  }

  /** What the draft comes to, kept current for as long as the calling component lives. */
  preview(): Query<Preview> {
    const query = new Query((lab) => lab.preview(this.draft));
    $effect.pre(() => {
      if (query.value) this.experiment = query.value.experiment;
    });
    return query;
  }

  valueAt(path: string): unknown {
    return this.draft.changes[path] ?? valueAt(this.experiment, path);
  }

  isChanged(path: string): boolean {
    return path in this.draft.changes;
  }

  set(path: string, value: unknown): void {
    // Another benchmark has other settings.
    const kept = Object.entries(this.draft.changes).filter(
      ([other]) => path !== 'benchmark.name' || !other.startsWith('benchmark.'),
    );
    this.draft = { ...this.draft, changes: { ...Object.fromEntries(kept), [path]: value } };
  }

  reset(path: string): void {
    const { [path]: _, ...changes } = this.draft.changes;
    this.draft = { ...this.draft, changes };
  }

  /** An axis with no values is left out. */
  setAxis<Axis extends keyof GridAxes>(axis: Axis, values: GridAxes[Axis]): void {
    const empty = Array.isArray(values) && values.length === 0;
    this.draft = { ...this.draft, grid: { settings: {}, ...this.draft.grid, [axis]: empty ? undefined : values } };
  }

  /** One seed is a run, and several are a grid. */
  setSeeds(seeds: number[]): void {
    this.reset('seed');
    this.draft = { ...this.draft, grid: seeds.length > 1 ? { seeds, settings: {} } : undefined };
    if (seeds.length === 1) this.set('seed', seeds[0]);
  }
}

<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { METHODS } from '../../../contract/methods.ts';
  import FieldRow from '../../ui/FieldRow.svelte';
  import type { Form } from './form.svelte.ts';

  interface Props extends Pick<ComponentProps<typeof FieldRow>, 'field' | 'options'> {
    form: Form;
    onset?: (value: unknown) => void;
  }
  const { form, field, options, onset }: Props = $props();
  const { path } = $derived(field);
  /** In a grid, each variant has a method of its own. */
  const method = $derived(form.draft.grid?.variants ? undefined : METHODS[form.experiment.method]);
  const fixed = $derived(method?.fixes?.[path]);

  function set(value: unknown): void {
    form.set(path, value);
    onset?.(value);
  }
</script>

<FieldRow
  {field}
  {options}
  value={fixed ?? form.valueAt(path)}
  fixedBy={fixed === undefined ? undefined : method?.title}
  onchange={set}
  onreset={form.isChanged(path) && path !== 'benchmark.name' ? () => form.reset(path) : undefined}
/>

<script lang="ts">
  import type { GridAxes } from '../../../contract/grid.ts';
  import type { MethodName } from '../../../contract/methods.ts';
  import type { Field } from '../../../contract/settings.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import FieldRow from '../../ui/FieldRow.svelte';
  import Select from '../../ui/Select.svelte';
  import { METHOD_OPTIONS, variable } from './options.ts';

  type Variant = NonNullable<GridAxes['variants']>[number];

  const { fields, onadd, onclose }: { fields: Field[]; onadd: (variant: Variant) => void; onclose: () => void } =
    $props();
  let name = $state('');
  let method = $state<MethodName>('multi2');
  let set = $state.raw<Record<string, unknown>>({});
  const chosen = $derived(fields.filter(({ path }) => path in set));

  function drop(path: string): void {
    const { [path]: _, ...others } = set;
    set = others;
  }
</script>

<Dialog
  title="Your own variant"
  verb="Add"
  request={() => onadd({ name, method, set: set as Variant['set'] })}
  {onclose}
>
  <label class="labelled">Name <input required maxlength="80" bind:value={name} /></label>
  <Select stacked label="Method" options={METHOD_OPTIONS} value={method} onchange={(picked) => (method = picked)} />
  {#if chosen.length > 0}
    <div class="card">
      {#each chosen as field (field.path)}
        <FieldRow
          {field}
          value={set[field.path]}
          onchange={(value) => (set = { ...set, [field.path]: value })}
          onreset={() => drop(field.path)}
        />
      {/each}
    </div>
  {/if}
  <Select
    stacked
    label="Change a setting"
    none="Choose one"
    options={variable(fields).filter(([path]) => !(path in set))}
    value=""
    onchange={(path) => (set = { ...set, [path]: fields.find((field) => field.path === path)?.default ?? null })}
  />
</Dialog>

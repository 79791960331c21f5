<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: (readonly [value: Value, label: string])[];
    /** Names a first option, of the empty value. */
    none?: string;
    value: string | undefined;
    onchange: (value: Value) => void;
    /** Puts the label above, as in a form. */
    stacked?: boolean;
  }
  const { label, options, none, value = '', onchange, stacked = false }: Props = $props();
  const id = $props.id();
</script>

<div class={stacked ? 'labelled' : 'row'}>
  <label class={{ muted: !stacked }} for={id}>{label}</label>
  <select {id} {value} onchange={(event) => onchange(event.currentTarget.value as Value)}>
    {#if none}<option value="">{none}</option>{/if}
    {#each options as [option, name] (option)}
      <option value={option}>{name}</option>
    {/each}
  </select>
</div>

<style>
  .row select {
    max-width: 18rem;
    min-width: 6rem;
  }
  .row label {
    white-space: nowrap;
  }
</style>

<script lang="ts">
  interface Props {
    label: string;
    /** Labels by value. An "All" option, of the empty value, comes before them. */
    options: [value: string, label: string][];
    value: string | undefined;
    onchange: (value: string) => void;
  }
  const { label, options, value = '', onchange }: Props = $props();
  const id = $props.id();
</script>

<div class="row">
  <label class="muted" for={id}>{label}</label>
  <select {id} class="card" {value} onchange={(event) => onchange(event.currentTarget.value)}>
    <option value="">All</option>
    {#each options as [option, name] (option)}
      <option value={option}>{name}</option>
    {/each}
  </select>
</div>

<style>
  select {
    height: var(--space-6);
    max-width: 14rem;
    min-width: 7rem;
    padding: 0 var(--space-2);
  }
</style>

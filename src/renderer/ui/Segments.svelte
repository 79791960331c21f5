<script lang="ts" generics="Value extends string">
  import Swatch from './Swatch.svelte';

  interface Props {
    label: string;
    options: (readonly [value: Value, label: string, color?: string])[];
    value: string;
    onchange: (value: Value) => void;
  }
  const { label, options, value, onchange }: Props = $props();
</script>

<div class="card" role="group" aria-label={label}>
  {#each options as [option, name, color] (option)}
    <button type="button" aria-pressed={option === value} onclick={() => onchange(option)}>
      {#if color}<Swatch {color} label={name} />{:else}{name}{/if}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    height: var(--space-6);
    padding: 2px;
    width: fit-content;
  }
  button {
    background: none;
    border: none;
    border-radius: var(--space-1);
    color: var(--muted);
    cursor: pointer;
    font-size: var(--text-small);
    font-weight: 500;
    padding: 0 var(--space-3);
    white-space: nowrap;
  }
  button:hover,
  button[aria-pressed='true'] {
    color: var(--ink);
  }
  button[aria-pressed='true'] {
    background: var(--sunken);
  }
</style>

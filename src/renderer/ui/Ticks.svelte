<script lang="ts" generics="Value extends string">
  import Swatch from './Swatch.svelte';

  interface Props {
    /** What is chosen and not among them is shown after them. */
    options: (readonly [value: Value, label: string, color?: string])[];
    chosen: readonly Value[];
    onchange: (chosen: Value[]) => void;
    /** Names a box in which to type a further value. */
    other?: string;
    disabled?: boolean;
  }
  const { options, chosen, onchange, other, disabled = false }: Props = $props();
  const shown: Props['options'] = $derived([
    ...options,
    ...chosen.filter((value) => !options.some(([option]) => option === value)).map((value) => [value, value] as const),
  ]);

  function tick(value: Value, box: HTMLInputElement): void {
    onchange(
      shown.map(([option]) => option).filter((option) => (option === value ? box.checked : chosen.includes(option))),
    );
    // The owner may refuse, as it does for the last seed.
    box.checked = chosen.includes(value);
  }

  function add(input: HTMLInputElement): void {
    const value = input.value.trim() as Value;
    if (value && !chosen.includes(value)) onchange([...chosen, value]);
    input.value = '';
  }
</script>

<div class="row wrapped">
  {#each shown as [value, label, color] (value)}
    <label class="row card">
      <input
        type="checkbox"
        {disabled}
        checked={chosen.includes(value)}
        onchange={(event) => tick(value, event.currentTarget)}
      />
      {#if color}<Swatch {color} {label} />{:else}<span class="clipped">{label}</span>{/if}
    </label>
  {/each}
  {#if other}<input
      aria-label={other}
      placeholder={other}
      size={other.length}
      onchange={(event) => add(event.currentTarget)}
    />{/if}
</div>

<style>
  label {
    cursor: pointer;
    height: var(--space-6);
    padding: 0 var(--space-3) 0 var(--space-2);
  }
  label:has(:checked) {
    background: color-mix(in srgb, var(--accent) 8%, var(--surface));
    border-color: color-mix(in srgb, var(--accent) 50%, var(--line));
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    help: string;
    /** The setting's name in files and commands. */
    path?: string;
    /** The paper's value. */
    reference?: string;
    /** Puts the control under its label. */
    wide?: boolean;
    /** Gets the attributes that tie one control to the label and the help. */
    children: Snippet<[{ id: string; 'aria-labelledby': string; 'aria-describedby': string }]>;
  }
  const { label, help, path, reference, wide = false, children }: Props = $props();
  const id = $props.id();
</script>

<div
  class={['form-row', { wide }]}
  role={wide ? 'group' : undefined}
  aria-labelledby={wide ? `${id}-label` : undefined}
>
  <div>
    <label id="{id}-label" for={id}>{label}</label>
    {#if path}<code class="muted">{path}</code>{/if}
    <p id="{id}-help" class="note">
      {help.replaceAll('`', '')}{#if reference}<span>{reference}</span>{/if}
    </p>
  </div>
  <div class="row control">
    {@render children({ id, 'aria-labelledby': `${id}-label`, 'aria-describedby': `${id}-help` })}
  </div>
</div>

<style>
  .form-row {
    align-items: center;
    display: grid;
    gap: var(--space-2) var(--space-4);
    grid-template-columns: minmax(0, 1fr) minmax(0, min(22rem, 50%));
    padding: var(--space-3) var(--space-4);
  }
  :global(.form-row) + .form-row {
    border-top: var(--border);
  }
  .wide {
    grid-template-columns: minmax(0, 1fr);
  }
  label {
    font-weight: 500;
    margin-right: var(--space-1);
  }
  span {
    color: var(--ink);
    display: block;
  }
  .control > :global(:is(input:not([type='checkbox']), select)) {
    flex: 1;
  }
</style>

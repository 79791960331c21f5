<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends HTMLButtonAttributes {
    primary?: boolean;
    icon?: LucideIcon;
  }
  const { primary = false, icon: Icon, children, ...attributes }: Props = $props();
</script>

<button type="button" class={['row', { primary }]} {...attributes}>
  {#if Icon}<Icon size={14} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    background: var(--surface);
    border: var(--border);
    border-radius: var(--radius);
    cursor: pointer;
    flex: none;
    font-weight: 500;
    height: var(--space-6);
    padding: 0 var(--space-3);
    white-space: nowrap;
    width: fit-content;
  }
  button:hover:enabled {
    border-color: var(--muted);
  }
  button:disabled {
    cursor: default;
    opacity: 0.6;
  }
  .primary {
    background: var(--accent);
    border-color: var(--accent);
    color: var(--on-accent);
  }
  button.primary:hover:enabled {
    background: color-mix(in srgb, var(--accent) 85%, var(--ink));
    border-color: transparent;
  }
</style>

<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends HTMLButtonAttributes {
    primary?: boolean;
    /** With no frame. */
    quiet?: boolean;
    icon?: LucideIcon;
    /** Names a button whose text does not. */
    label?: string;
    /** Makes it a link. */
    href?: string;
  }
  const { primary = false, quiet = false, icon: Icon, label, href, children, ...attributes }: Props = $props();
</script>

<svelte:element
  this={href ? 'a' : 'button'}
  class={['row button', { primary, quiet, bare: !children }]}
  aria-label={label}
  title={label}
  {...href ? { href } : { type: 'button', ...attributes }}
>
  {#if Icon}<Icon size={14} />{/if}
  {@render children?.()}
</svelte:element>

<style>
  .button {
    background: var(--surface);
    border: var(--border);
    border-radius: var(--radius);
    color: var(--ink);
    cursor: pointer;
    flex: none;
    font-weight: 500;
    height: var(--space-6);
    justify-content: center;
    padding: 0 var(--space-3);
    text-decoration: none;
    white-space: nowrap;
    width: fit-content;
  }
  .button:hover:not(:disabled) {
    border-color: var(--muted);
  }
  .button:disabled {
    cursor: default;
    opacity: 0.5;
  }
  .bare {
    padding: 0;
    width: var(--space-6);
  }
  .quiet {
    background: none;
    border-color: transparent;
    color: var(--muted);
  }
  .primary {
    background: var(--accent);
    border-color: var(--accent);
    color: var(--on-accent);
  }
  .button.primary:hover:not(:disabled) {
    background: color-mix(in srgb, var(--accent) 85%, var(--ink));
    border-color: transparent;
  }
</style>

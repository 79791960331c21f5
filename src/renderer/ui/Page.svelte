<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    about?: string;
    /** Fills the window, for a screen that scrolls its own panes. */
    fitted?: boolean;
    badge?: Snippet;
    actions?: Snippet;
    tabs?: Snippet;
    children: Snippet;
  }
  const { title, about, fitted = false, badge, actions, tabs, children }: Props = $props();
</script>

<svelte:head><title>{title} · Multi² Lab</title></svelte:head>

<div class={['page', { fitted }]}>
  <header class="stack">
    <div class="row spread top">
      <div class="stack words">
        <div class="row title">
          <h1>{title}</h1>
          {@render badge?.()}
        </div>
        {#if about}<p class="muted">{about}</p>{/if}
      </div>
      <div class="row">{@render actions?.()}</div>
    </div>
    {@render tabs?.()}
  </header>
  {@render children()}
</div>

<style>
  .top {
    align-items: start;
    gap: var(--space-5);
  }
  .words {
    --gap: var(--space-1);
    max-width: 52rem;
    overflow-wrap: anywhere;
  }
  .title {
    gap: var(--space-3);
    min-height: var(--space-6);
  }
  .fitted {
    gap: var(--space-4);
    height: 100%;
    min-height: 36rem;
  }
</style>

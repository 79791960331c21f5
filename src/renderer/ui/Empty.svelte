<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<div class="empty stack">
  <strong>{title}</strong>
  <p class="muted">{@render children()}</p>
</div>

<style>
  .empty {
    --gap: var(--space-1);
    border: 1px dashed var(--edge);
    border-radius: var(--radius);
    padding: var(--space-6) var(--space-5);
    text-align: center;
  }
  strong {
    font-weight: 500;
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, aside, children }: { title: string; aside?: Snippet; children: Snippet } = $props();
</script>

<section class="stack" aria-label={title}>
  <div class="row spread">
    <h2>{title}</h2>
    {@render aside?.()}
  </div>
  {@render children()}
</section>

<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import { connection } from '../lab/connection.svelte.ts';
  import type { Query } from '../lab/query.svelte.ts';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';

  interface Props {
    query: Query<Value>;
    /** Follows "Loading", as in "the runs". */
    what: string;
    /** Whether it stands for a whole screen. */
    padded?: boolean;
    children: Snippet<[Value]>;
  }
  const { query, what, padded = false, children }: Props = $props();
</script>

{#if query.error !== undefined}
  <div class={{ page: padded }}>
    <Notice tone="bad" title="Could not load {what}" message={query.error}>
      <Button onclick={() => query.retry()}>Try again</Button>
    </Notice>
  </div>
{:else if query.value !== undefined}
  {@render children(query.value)}
{:else if !connection.outage}
  <p class={['muted', { page: padded }]} role="status">Loading {what}…</p>
{/if}

<style>
  /* Most answers come too soon for this line to be anything but a flicker. */
  p {
    animation: appear 0s 300ms backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>

<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import { Viewport } from './viewport.svelte.ts';

  const MOVES: Partial<Record<string, number>> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 10,
    PageUp: -10,
    Home: -Infinity,
    End: Infinity,
  };

  interface Props {
    label: string;
    count: number;
    picked: number;
    onpick: (index: number) => void;
    /** Hears which rows are drawn. */
    onview?: (first: number, end: number) => void;
    /** Two lines: a mark, a title, a figure, and a note under them. */
    row: Snippet<[number]>;
  }
  const { label, count, picked, onpick, onview, row }: Props = $props();
  const id = $props.id();
  const viewport = new Viewport(56, () => count);
  const { first, end, before, after } = $derived(viewport.window);
  let list: HTMLElement;

  function move(event: KeyboardEvent): void {
    const distance = MOVES[event.key];
    if (distance === undefined) return;
    event.preventDefault();
    onpick(Math.max(0, Math.min(count - 1, picked + distance)));
  }

  $effect(() => onview?.(first, end));
  $effect(() => {
    const index = picked;
    if (viewport.height > 0) list.scrollTop = untrack(() => viewport.topShowing(index));
  });
</script>

<div
  class="card list"
  role="listbox"
  aria-label={label}
  aria-activedescendant={picked >= first && picked < end ? `${id}-${picked}` : undefined}
  tabindex="0"
  bind:this={list}
  bind:clientHeight={viewport.height}
  onkeydown={move}
  onscroll={() => (viewport.top = list.scrollTop)}
>
  <div style:padding-top="{before}px" style:padding-bottom="{after}px">
    {#each Array.from({ length: end - first }, (_, offset) => first + offset) as index (index)}
      <button
        type="button"
        role="option"
        id="{id}-{index}"
        aria-selected={index === picked}
        aria-posinset={index + 1}
        aria-setsize={count}
        tabindex="-1"
        style:height="{viewport.rowHeight}px"
        onclick={() => {
          list.focus({ preventScroll: true });
          onpick(index);
        }}
      >
        {@render row(index)}
      </button>
    {/each}
  </div>
</div>

<style>
  .list {
    outline-offset: -1px;
    overflow-anchor: none;
    overflow-y: auto;
    will-change: scroll-position;
  }
  button {
    align-content: center;
    align-items: center;
    background: none;
    border: none;
    border-bottom: var(--border);
    column-gap: var(--space-2);
    contain: strict;
    cursor: pointer;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    padding: 0 var(--space-3);
    text-align: left;
    width: 100%;
  }
  button > :global(:nth-child(4)) {
    grid-column: 2 / -1;
  }
  button:hover {
    background: var(--page);
  }
  button[aria-selected='true'] {
    background: var(--sunken);
    box-shadow: inset 3px 0 var(--accent);
  }
</style>

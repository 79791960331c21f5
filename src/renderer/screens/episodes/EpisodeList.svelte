<script lang="ts">
  import type { EpisodeSummary } from '../../../contract/run.ts';
  import { splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import { OUTCOME_LOOKS, outcomeOf } from './outcome.ts';

  const PAGE = 200;
  const MOVES: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

  const { episodes, openId, onopen }: { episodes: EpisodeSummary[]; openId: number; onopen: (id: number) => void } =
    $props();
  let wanted = $state(PAGE);
  const position = $derived(episodes.findIndex((episode) => episode.id === openId));
  const shown = $derived(episodes.slice(0, Math.max(wanted, PAGE * Math.ceil((position + 1) / PAGE))));

  function move(event: KeyboardEvent): void {
    const distance = MOVES[event.key];
    if (distance === undefined) return;
    event.preventDefault();
    onopen(episodes[Math.max(0, Math.min(episodes.length - 1, position + distance))].id);
  }

  const open = $derived(`episode-${openId}`);
  $effect(() => document.getElementById(open)?.scrollIntoView({ block: 'nearest' }));
</script>

<div class="card list">
  <div role="listbox" aria-label="Episodes" aria-activedescendant={open} tabindex="0" onkeydown={move}>
    {#each shown as episode (episode.id)}
      <button
        type="button"
        role="option"
        id="episode-{episode.id}"
        aria-selected={episode.id === openId}
        tabindex="-1"
        onclick={(event) => {
          event.currentTarget.parentElement?.focus({ preventScroll: true });
          onopen(episode.id);
        }}
      >
        <Badge {...OUTCOME_LOOKS[outcomeOf(episode)]} bare />
        <span class="clipped" title={episode.taskId}>{episode.taskId}</span>
        <span class="note number">{episode.steps} {episode.steps === 1 ? 'step' : 'steps'}</span>
        <span class="note clipped origin">
          {STAGE_TITLES[episode.stage]} · {splitName(episode.split)}
          {#if episode.step !== undefined}· update {episode.step}{/if}
        </span>
      </button>
    {/each}
  </div>
  {#if shown.length < episodes.length}
    <div class="padded"><Button onclick={() => (wanted = shown.length + PAGE)}>Show more</Button></div>
  {/if}
</div>

<style>
  .list {
    overflow-y: auto;
  }
  [role='listbox'] {
    outline: none;
  }
  [role='listbox']:focus-visible [aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  button {
    align-items: center;
    background: none;
    border: none;
    border-bottom: var(--border);
    column-gap: var(--space-2);
    cursor: pointer;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    padding: var(--space-2) var(--space-3);
    text-align: left;
    width: 100%;
  }
  button:hover {
    background: var(--page);
  }
  button[aria-selected='true'] {
    background: var(--sunken);
    box-shadow: inset 3px 0 var(--accent);
  }
  .origin {
    grid-column: 2 / -1;
  }
</style>

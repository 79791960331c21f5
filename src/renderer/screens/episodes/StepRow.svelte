<script lang="ts">
  import type { Step } from '../../../contract/episode.ts';
  import Badge from '../../ui/Badge.svelte';
  import { kindsOf, STEP_LOOKS } from './outcome.ts';

  const { step, number }: { step: Step; number: number } = $props();
  const looks = $derived(kindsOf(step).map((kind) => STEP_LOOKS[kind]));
</script>

<li data-tone={looks.at(-1)?.tone}>
  <span class="note number">{number}</span>
  <div>
    {#if step.thought}<pre class="muted">think: {step.thought}</pre>{/if}
    <pre class="command">{step.command || '(empty)'}</pre>
    <pre class="muted">{step.observation}</pre>
  </div>
  <div class="row">
    {#if step.finished}<span class="note" title="The executor hands back to the planner">hands back</span>{/if}
    {#each looks as look (look.label)}<Badge {...look} />{/each}
  </div>
</li>

<style>
  li {
    align-items: start;
    border-top: var(--border);
    display: grid;
    gap: var(--space-3);
    grid-template-columns: var(--space-4) minmax(0, 1fr) auto;
    padding: var(--space-2) var(--space-3);
  }
  li:not([data-tone='neutral']) {
    background: color-mix(in srgb, var(--tint) 50%, transparent);
    box-shadow: inset 3px 0 var(--tone);
  }
  .command {
    font-weight: 600;
  }
</style>

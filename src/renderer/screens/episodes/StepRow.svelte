<script lang="ts">
  import type { Step } from '../../../contract/episode.ts';
  import { counted } from '../../format.ts';
  import Badge from '../../ui/Badge.svelte';
  import { kindsOf, MISTAKE_LOOK, STEP_LOOKS } from './outcome.ts';

  const { step, number, advantage }: { step: Step; number: number; advantage?: number } = $props();
  const looks = $derived(kindsOf(step).map((kind) => STEP_LOOKS[kind]));
</script>

<li data-tone={looks.at(-1)?.tone}>
  <span class="note number">{number}</span>
  <div>
    {#if step.thought}<pre class="muted">think: {step.thought}</pre>{/if}
    <pre class="command">{step.command || '(empty)'}</pre>
    <pre class="muted">{step.observation}</pre>
  </div>
  <div class="stack marks">
    <div class="row">
      {#each looks as look (look.label)}<Badge {...look} bare={look.tone === 'neutral'} />{/each}
      {#if step.mistake}<Badge {...MISTAKE_LOOK} />{/if}
    </div>
    <span class="note number">
      {[step.finished && 'hands back', step.tokens && counted(step.tokens.length, 'token')].filter(Boolean).join(' · ')}
    </span>
    {#if advantage !== undefined}<span class="note number">
        advantage <strong>{advantage > 0 ? '+' : ''}{advantage.toFixed(2)}</strong>
      </span>{/if}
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
  .marks {
    --gap: 0;
    align-items: end;
  }
  @container (width < 28rem) {
    li {
      grid-template-columns: var(--space-4) minmax(0, 1fr);
      row-gap: var(--space-1);
    }
    .marks {
      --gap: var(--space-2);
      align-items: center;
      flex-flow: row wrap;
      grid-column: 2;
    }
  }
  .command {
    font-weight: 600;
  }
</style>

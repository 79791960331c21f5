<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';
  import type { Tone } from './tone.ts';

  interface Props {
    tone: Tone;
    title: string;
    /** The lab's own words on the cause. */
    message?: string;
    /** What to do next. */
    children?: Snippet;
  }
  const { tone, title, message, children }: Props = $props();
  const urgent = $derived(tone === 'bad' || tone === 'warning');
  const Icon = $derived(urgent ? TriangleAlert : Info);
</script>

<div class="notice" data-tone={tone} role={urgent ? 'alert' : 'status'}>
  <span class="row icon"><Icon size={16} /></span>
  <div class="stack">
    <strong>{title}</strong>
    {#if message}<p class="message">
        {#each message.split(/`([^`]+)`/) as part, index (index)}{#if index % 2}<code>
              {part}
            </code>{:else}{part}{/if}{/each}
      </p>{/if}
    {#if children}<div class="muted">{@render children()}</div>{/if}
  </div>
</div>

<style>
  .notice {
    --gap: var(--space-1);
    background: var(--tint);
    border: 1px solid color-mix(in srgb, var(--tone) 30%, transparent);
    border-radius: var(--radius);
    display: flex;
    gap: var(--space-3);
    padding: var(--space-3) var(--space-4);
  }
  .icon {
    color: var(--tone);
    height: 1lh;
  }
  .message {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>

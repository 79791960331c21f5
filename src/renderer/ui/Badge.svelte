<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Tone } from './tone.ts';

  interface Props {
    label: string;
    tone: Tone;
    icon: LucideIcon;
    /** Shows the icon alone, and leaves the label to tooltips and screen readers. */
    bare?: boolean;
  }
  const { label, tone, icon: Icon, bare = false }: Props = $props();
</script>

<span class={['badge', { filled: !bare }]} data-tone={tone} title={bare ? label : undefined}>
  <Icon size={14} />
  <span class={{ unseen: bare }}>{label}</span>
</span>

<style>
  .badge {
    align-items: center;
    color: var(--tone);
    display: inline-flex;
    flex: none;
    font-size: var(--text-small);
    font-weight: 500;
    gap: var(--space-1);
    position: relative;
    vertical-align: middle;
    white-space: nowrap;
  }
  .filled {
    background: var(--tint);
    border-radius: var(--radius);
    height: var(--space-5);
    padding: 0 var(--space-2);
  }
</style>

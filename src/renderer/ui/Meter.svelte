<script lang="ts">
  const { label, share, color = 'var(--accent)' }: { label: string; share: number; color?: string } = $props();
  const percent = $derived(100 * Math.min(1, share || 0));
</script>

<div class="track" role="progressbar" aria-label={label} aria-valuenow={Math.round(percent)} style:color>
  <div class="fill" style:width="{percent}%"></div>
</div>

<style>
  .track {
    background: var(--sunken);
    border-radius: var(--radius);
    height: var(--space-1);
    overflow: hidden;
  }
  .fill {
    background: currentColor;
    height: 100%;
  }
</style>

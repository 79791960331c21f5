<script lang="ts">
  const { color, label }: { color: string; label: string } = $props();
</script>

<span class="row swatch" style:--color={color}><span class="clipped">{label}</span></span>

<style>
  .swatch {
    min-width: 0;
  }
  .swatch::before {
    background: var(--color);
    border-radius: 50%;
    content: '';
    flex: none;
    height: var(--space-2);
    width: var(--space-2);
  }
</style>

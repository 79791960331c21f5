<script lang="ts">
  const { label, text, open = true }: { label: string; text: string; open?: boolean } = $props();
</script>

<details {open}>
  <summary class="note">{label}</summary>
  <pre>{text}</pre>
</details>

<style>
  details {
    background: var(--page);
    border-radius: var(--radius);
    padding: var(--space-2) var(--space-3);
  }
  summary {
    font-weight: 500;
  }
  pre {
    margin-top: var(--space-1);
  }
</style>

<script lang="ts">
  const { label, text }: { label: string; text: string } = $props();
</script>

<details open>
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
    cursor: pointer;
    font-weight: 500;
  }
  pre {
    margin-top: var(--space-1);
  }
</style>

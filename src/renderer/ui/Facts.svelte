<script lang="ts">
  const { facts }: { facts: Record<string, string | number> } = $props();
</script>

<dl>
  {#each Object.entries(facts) as [name, value] (name)}
    <div>
      <dt class="note">{name}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-3) var(--space-6);
  }
  dd {
    overflow-wrap: anywhere;
  }
</style>

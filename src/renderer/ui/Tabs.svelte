<script lang="ts" generics="Tab extends string">
  const {
    label,
    tabs,
    current,
    linkTo,
  }: { label: string; tabs: Record<Tab, string>; current: string; linkTo: (tab: Tab) => string } = $props();
</script>

<nav aria-label={label}>
  {#each Object.keys(tabs) as Tab[] as tab (tab)}
    <a href={linkTo(tab)} aria-current={tab === current && 'page'}>{tabs[tab]}</a>
  {/each}
</nav>

<style>
  nav {
    border-bottom: var(--border);
    display: flex;
    gap: var(--space-5);
  }
  a {
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 500;
    margin-bottom: -1px;
    padding: var(--space-2) 0;
    text-decoration: none;
  }
  a:hover,
  a[aria-current='page'] {
    color: var(--ink);
  }
  a[aria-current='page'] {
    border-color: var(--accent);
  }
</style>

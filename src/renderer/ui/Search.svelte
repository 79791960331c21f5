<script lang="ts">
  const { label, value = '', onchange }: { label: string; value?: string; onchange: (text: string) => void } = $props();
</script>

<input
  type="search"
  aria-label={label}
  placeholder={label}
  maxlength="200"
  {value}
  oninput={(event) => onchange(event.currentTarget.value)}
/>

<style>
  input {
    width: 15rem;
  }
</style>

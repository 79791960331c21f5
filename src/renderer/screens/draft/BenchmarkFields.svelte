<script lang="ts">
  import { untrack } from 'svelte';
  import { experimentFields } from '../../../contract/settings.ts';
  import type { Form } from './form.svelte.ts';
  import FormField from './FormField.svelte';
  import { BENCHMARK_FIELD, BENCHMARK_OPTIONS } from './options.ts';

  /** `also` names further settings to show. */
  const { form, also = [] }: { form: Form; also?: string[] } = $props();
  const fields = $derived(experimentFields(String(form.valueAt('benchmark.name'))));
  untrack(() => form).preview();
</script>

<div class="card">
  <FormField {form} field={BENCHMARK_FIELD} options={BENCHMARK_OPTIONS} />
  {#each fields.filter(({ path }) => also.includes(path)) as field (field.path)}<FormField {form} {field} />{/each}
  <details>
    <summary>Settings of the benchmark</summary>
    {#each fields.filter(({ path }) => path.startsWith('benchmark.')) as field (field.path)}<FormField
        {form}
        {field}
      />{/each}
  </details>
</div>

<style>
  summary {
    border-top: var(--border);
    font-weight: 500;
    padding: var(--space-3) var(--space-4);
  }
</style>

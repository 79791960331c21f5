<script lang="ts">
  import type { Field } from '../../../contract/settings.ts';
  import Empty from '../../ui/Empty.svelte';
  import { bySection, labelOf } from '../../ui/fields.ts';
  import Search from '../../ui/Search.svelte';
  import Section from '../../ui/Section.svelte';
  import type { Form } from './form.svelte.ts';
  import FormField from './FormField.svelte';
  import { usesSection } from './options.ts';

  const { form, fields, isStudy }: { form: Form; fields: Field[]; isStudy: boolean } = $props();
  let search = $state('');
  const opened: Record<string, boolean> = $state({});

  const above = $derived([
    'name',
    'method',
    'model',
    'device',
    'precision',
    'seed',
    ...(isStudy ? [] : ['data.dataset']),
  ]);
  const methods = $derived(
    form.draft.grid?.variants?.map(({ method }) => method ?? form.experiment.method) ?? [form.experiment.method],
  );
  const sections = $derived.by(() => {
    const words = search.trim().toLowerCase();
    const found = fields.filter(
      ({ path, help }) => !above.includes(path) && `${path} ${labelOf(path)} ${help}`.toLowerCase().includes(words),
    );
    const matters = (section: string, members: Field[]): boolean =>
      words !== '' ||
      methods.some((method) => usesSection(method, section)) ||
      members.some(({ path }) => form.isChanged(path));
    return bySection(found).filter(([section, members]) => matters(section, members));
  });
</script>

<Section title={isStudy ? 'Settings of every cell' : 'All settings'}>
  {#snippet aside()}<Search label="Find a setting" value={search} onchange={(text) => (search = text)} />{/snippet}
  {#if sections.length === 0}
    <Empty title="No setting matches">Try another word, such as “rate” or “tasks”.</Empty>
  {:else}
    <div class="card">
      {#each sections as [section, members] (section)}
        {const changed = $derived(members.filter(({ path }) => form.isChanged(path)).length)}
        {const open = $derived(search !== '' || (opened[section] ?? false))}
        <details {open} ontoggle={(event) => search === '' && (opened[section] = event.currentTarget.open)}>
          <summary>
            {labelOf(section)}
            {#if changed > 0}<span class="tag">{changed} changed</span>{/if}
          </summary>
          {#if open}{#each members as field (field.path)}<FormField {form} {field} />{/each}{/if}
        </details>
      {/each}
    </div>
  {/if}
</Section>

<style>
  details + details {
    border-top: var(--border);
  }
  summary {
    font-weight: 600;
    padding: var(--space-3) var(--space-4);
  }
  [open] > summary {
    border-bottom: var(--border);
  }
</style>
